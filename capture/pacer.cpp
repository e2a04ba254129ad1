#include "capture/pacer.h"

#include <fmt/format.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "capture/proc.h"

namespace heapscope {
namespace {

constexpr Seconds tick = 0.001;
constexpr std::uint32_t first_ticks = 2;
/// The first interval in nanoseconds, which the runtime keeps just before the ticks. Its odd digits let us find it.
constexpr std::uint64_t first_interval = 2'013'579;

/// The interval is at least this part of the run so far, which allows 500 censuses in a quarter of an hour.
constexpr double censuses_in_view = 50;
/// A census copies and counts all live data, in about this time for each resident byte.
constexpr Seconds cost_of_a_byte = 1e-9;
/// Censuses may cost this much, and then this share of the run.
constexpr Seconds free_cost = 0.5;
constexpr double overhead = 0.1;

}  // namespace

Seconds census_interval(Seconds busy, Seconds spent, Seconds cost) {
    // What is left to spend is spread over twice the work so far. Spending it at once would leave a growing heap with
    // no census late in the run.
    const Seconds work = std::max(busy - spent, tick);
    const Seconds left = std::max(0.0, free_cost + overhead * busy - spent);
    return std::max(work / censuses_in_view, cost / (overhead + left / (2 * work)));
}

bool can_pace() {
    char byte = 0;
    const iovec own{&byte, 1};
    return ptrace_scope() < 2 && process_vm_readv(getpid(), &own, 1, &own, 1, 0) == 1;
}

std::vector<std::string> flags_for_pacing() {
    // The half keeps the runtime's rounding from changing the last digit.
    return {fmt::format("-V{}", tick), fmt::format("-i0.{:09}5", first_interval)};
}

void Pacer::find_ticks() {
    std::string pattern(sizeof first_interval + sizeof first_ticks, '\0');
    std::memcpy(pattern.data(), &first_interval, sizeof first_interval);
    std::memcpy(&pattern[sizeof first_interval], &first_ticks, sizeof first_ticks);

    // The flags are static data: in a writable mapping of a file, or in the zeroed one that follows it.
    std::vector<std::uint64_t> found;
    std::uint64_t end_of_data = 0;
    for (const auto& [start, end, is_writable, anonymous, name] : mappings_of(process_)) {
        const bool is_of_file = name.starts_with('/');
        if (!is_writable || !(is_of_file || start == end_of_data) || name.starts_with('[')) continue;
        if (is_of_file) end_of_data = end;
        std::string bytes(std::min<std::uint64_t>(end - start, 256 << 20), '\0');
        const iovec here{bytes.data(), bytes.size()};
        const iovec there = remote_range(start, bytes.size());
        if (process_vm_readv(process_, &here, 1, &there, 1, 0) <= 0) continue;
        for (std::size_t at = bytes.find(pattern); at != std::string::npos; at = bytes.find(pattern, at + 1))
            found.push_back(start + at);
    }
    if (found.size() == 1) ticks_address_ = found.front() + sizeof first_interval;
}

void Pacer::adjust(Seconds busy, Bytes resident) {
    // A program with flags of its own has no such interval to find.
    constexpr int most_searches = 20;
    if (ticks_address_ == 0 && busy > 0 && searches_++ < most_searches) find_ticks();
    if (ticks_address_ == 0) return;

    const Seconds cost = cost_of_a_byte * static_cast<double>(resident);
    spent_ += (busy - std::exchange(busy_, busy)) * cost / (cost + std::max(interval_, first_ticks * tick));
    interval_ = census_interval(busy, spent_, cost);

    // Writing only over what we left there keeps us from touching a program that has since replaced itself.
    std::uint64_t marker = 0;
    const iovec marker_here{&marker, sizeof marker};
    const iovec marker_there = remote_range(ticks_address_ - sizeof marker, sizeof marker);
    if (process_vm_readv(process_, &marker_here, 1, &marker_there, 1, 0) <= 0 || marker != first_interval) return;
    auto ticks = std::max(first_ticks, static_cast<std::uint32_t>(interval_ / tick));
    const iovec here{&ticks, sizeof ticks};
    const iovec there = remote_range(ticks_address_, sizeof ticks);
    process_vm_writev(process_, &here, 1, &there, 1, 0);
}

}  // namespace heapscope
