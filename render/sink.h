// Where a writer's bytes go.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace heapscope {

/// Takes the next piece of an output, and throws if it cannot.
using Sink = std::function<void(std::string_view)>;

/// Gathers small pieces for a sink.
class Batched {
public:
    explicit Batched(const Sink& sink) : sink_(sink) {}

    Batched& operator<<(std::string_view piece) {
        constexpr std::size_t batch = 128 << 10;
        text_ += piece;
        if (text_.size() >= batch) flush();
        return *this;
    }
    Batched& operator<<(std::int64_t number) {
        const fmt::format_int digits(number);
        return *this << std::string_view(digits.data(), digits.size());
    }
    void flush() {
        sink_(text_);
        text_.clear();
    }

private:
    const Sink& sink_;
    std::string text_;
};

}  // namespace heapscope
