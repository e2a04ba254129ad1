// Spreads the scanning of an input over threads, while its meaning is still assembled in order.
#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "parsers/input/input.h"

namespace heapscope {

/// A `Scanner` belongs to one thread. It has
///   `std::string_view next_piece(Input&)`, which takes a piece of the input (empty at the end), and
///   `Batch scan(std::string_view)`, which turns that piece into something that outlives it.
/// `consume(Batch&)` is called for one batch at a time, in the order of the input, so that the result, and the first
/// error, do not depend on the number of threads. Whichever thread finds the next batch ready does that work.
template <class Scanner, class Consume>
class Pipeline {
public:
    Pipeline(Input& input, std::vector<Scanner>& scanners, Consume consume)
        : input_(input), scanners_(scanners), consume_(std::move(consume)) {}

    void run() {
        std::vector<std::jthread> helpers;
        if (step(scanners_.front()) && step(scanners_.front())) {  // a small input is not worth a thread
            for (std::size_t i = 1; i < scanners_.size(); ++i) helpers.emplace_back([this, i] { work(scanners_[i]); });
            work(scanners_.front());
        }
        helpers.clear();
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    struct Outcome {
        std::optional<typename Scanner::Batch> batch;
        std::exception_ptr failure;
    };
    static constexpr std::size_t most_waiting = 32;

    void work(Scanner& scanner) {
        while (step(scanner)) {
        }
    }

    bool step(Scanner& scanner) {
        Outcome outcome;
        std::unique_lock reading = lock_soon(input_mutex_);
        const std::size_t index = taken_++;
        try {
            const std::string_view piece = scanner.next_piece(input_);
            if (piece.empty()) return false;
            reading.unlock();
            outcome.batch = scanner.scan(piece);
        } catch (...) {
            outcome.failure = std::current_exception();
        }
        if (reading.owns_lock()) reading.unlock();
        const bool failed = outcome.failure != nullptr;
        return deliver(index, std::move(outcome)) && !failed;
    }

    bool deliver(std::size_t index, Outcome outcome) {
        std::unique_lock lock = lock_soon(order_mutex_);
        waiting_.emplace(index, std::move(outcome));
        // `consumed_` moves on only after its batch is done, so no other thread finds one to consume meanwhile.
        while (!failure_ && waiting_.contains(consumed_)) {
            Outcome next = std::move(waiting_.extract(consumed_).mapped());
            lock.unlock();
            try {
                if (next.batch) consume_(*next.batch);
            } catch (...) {
                next.failure = std::current_exception();
            }
            lock.lock();
            failure_ = next.failure;
            ++consumed_;
            room_.notify_all();
        }
        room_.wait(lock, [this] { return failure_ || waiting_.size() < most_waiting; });
        return !failure_;
    }

    /// The locks are held for microseconds, which is less than it takes to fall asleep and wake.
    static std::unique_lock<std::mutex> lock_soon(std::mutex& mutex) {
        for (int tries = 0; tries < 100; ++tries) {
            if (mutex.try_lock()) return {mutex, std::adopt_lock};
            std::this_thread::yield();
        }
        return std::unique_lock(mutex);
    }

    Input& input_;
    std::vector<Scanner>& scanners_;
    Consume consume_;

    std::mutex input_mutex_;
    std::size_t taken_ = 0;

    std::mutex order_mutex_;
    std::condition_variable room_;
    std::map<std::size_t, Outcome> waiting_;
    std::size_t consumed_ = 0;
    std::exception_ptr failure_;
};

}  // namespace heapscope
