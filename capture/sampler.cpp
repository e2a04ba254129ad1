#include "capture/sampler.h"

#include <algorithm>

#include "capture/pacer.h"
#include "parsers/snapshot/file.h"

namespace heapscope {
namespace {

/// The run's length is not known, so each snapshot comes when it is longer by a share. The last is then near its end.
constexpr Seconds first_snapshot = 0.02;
constexpr double usual_step = 1.2;
constexpr double thrifty_step = 1.6;  // once they have cost more than this much, and this share of the run
constexpr Seconds free_pauses = 0.25;
constexpr double pause_share = 0.03;
/// A program that is asked to stop may be killed ten seconds later, so a last snapshot must cost less than this.
constexpr Seconds longest_farewell = 0.5;
/// For this long the program may still be loading.
constexpr Seconds start_up = 0.2;

}  // namespace

Sampler::Sampler(pid_t process, std::string executable, const Plan& plan, std::filesystem::path folder)
    : process_(process),
      executable_(std::move(executable)),
      takes_censuses_(plan.takes_censuses),
      folder_(std::move(folder)) {
    if (plan.takes_snapshots) thread_ = std::thread([this] { run(); });
}

void Sampler::stop(bool wants_last) {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        is_stopping_ = true;
        wants_last_ = wants_last;
    }
    wake_.notify_one();
    thread_.join();
}

/// False when it is time to stop.
bool Sampler::rest(Seconds time) {
    std::unique_lock lock(mutex_);
    return !wake_.wait_for(lock, std::chrono::duration<Seconds>(time), [this] { return is_stopping_; });
}

void Sampler::run() {
    // One walk can fail by chance, as when the program is just ending. Only several in a row mean anything.
    constexpr int most_failures = 3;
    bool goes_on = true;
    for (int failures = 0; goes_on && failures < most_failures;) {
        goes_on = rest(std::clamp((since_boot() - started_) / 200, 0.001, 0.05) + rest_after_miss_);
        if (!goes_on && !wants_last_) return;
        try {
            if (std::error_code ignored;
                !target_ && std::filesystem::equivalent(proc_path(process_, "exe"), executable_, ignored))
                target_.emplace(process_);
            const Seconds cost_before = spent_;
            if (target_) sample(!goes_on);
            if (spent_ > cost_before) failures = 0;
        } catch (const std::exception& error) {
            if (since_boot() - started_ > start_up && ++failures == most_failures && usage_of(process_).resident > 0)
                failure_ = error.what();
            if (failures > 0) goes_on = goes_on && rest(0.05);
        }
    }
}

Seconds Sampler::busy_time(const Usage& usage) const { return std::min(since_boot() - started_, usage.cpu); }

bool Sampler::is_snapshot_due(Seconds busy, Bytes resident) const {
    if (last_snapshot_ == 0) return busy >= first_snapshot;
    const bool can_afford = takes_censuses_ || spent_ + last_cost_ < free_pauses + pause_share * busy;
    return busy >= last_snapshot_ * (can_afford ? usual_step : thrifty_step) ||
           (can_afford && static_cast<double>(resident) >= new_height * static_cast<double>(most_resident_));
}

void Sampler::sample(bool is_last) {
    const Usage usage = usage_of(process_);
    const Seconds busy = busy_time(usage);
    if (is_last && last_cost_ > longest_farewell) return;
    const bool is_due = is_last || is_snapshot_due(busy, usage.anonymous);
    if (takes_censuses_ ? !is_last && busy < next_census_ : !is_due) return;
    // Until its first collection, the runtime may still be starting.
    if (!target_->is_running_haskell() || (target_->collections() == 0 && since_boot() - started_ < start_up)) return;

    auto capture = take_snapshot(*target_, is_last ? 1 : 0);
    // Waiting for a collection slows the program's system calls, so each miss in a row doubles the rest after it.
    rest_after_miss_ = capture ? 0 : std::clamp(2 * rest_after_miss_, 0.002, 0.5);
    if (!capture) return;
    Snapshot& snapshot = capture->walk.snapshot;
    const Seconds walk = since_boot() - (snapshot.time + target_->start_time()) - capture->pause;
    snapshot.time = std::max(0.0, snapshot.time + target_->start_time() - started_);
    // The walk runs beside the program, and slows it only if the cores are busy.
    last_cost_ = capture->pause + walk / 4;
    spent_ += last_cost_;
    next_census_ = busy + census_interval(busy + spent_, spent_, last_cost_);
    if (takes_censuses_) censuses_.add(target_->run().program, snapshot);

    if (!is_due && !shelf_.is_new_height(snapshot.bytes_with_waste())) return;
    most_resident_ = std::max(most_resident_, usage.anonymous);
    last_snapshot_ = std::max(busy, first_snapshot / usual_step);
    shelf_.add(
        {last_snapshot_, snapshot.bytes_with_waste(), write_snapshot(target_->run(), snapshot, capture->walk.graph)});
}

std::string Sampler::finish() {
    stop();
    try {
        if (failure_.empty()) censuses_.close(since_boot() - started_);
        shelf_.write_to(folder_);
    } catch (const Error& error) {
        return error.what();
    }
    return failure_;
}

}  // namespace heapscope
