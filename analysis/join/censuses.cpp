#include "analysis/join/censuses.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace heapscope {
namespace {

/// What both files count of each census: only the .hp file has a retainer profile's band MANY.
std::vector<Bytes> common_totals(const Heap& heap) {
    const auto many = std::ranges::find(heap.bands, Name("MANY"), &Band::name);
    std::vector<Bytes> totals;
    for (const Census& census : heap.censuses) {
        totals.push_back(census.total);
        if (heap.breakdown != Breakdown::Retainer || many == heap.bands.end()) continue;
        for (const auto [band, bytes] : census.sizes) totals.back() -= band == many - heap.bands.begin() ? bytes : 0;
    }
    return totals;
}

struct CensusPair {
    std::size_t logged;
    std::size_t hp;
};

/// Matches each logged census with the next one of the same size in the .hp file.
std::vector<CensusPair> pair_censuses(const Heap& logged, const Heap& hp) {
    const std::vector<Bytes> wanted = common_totals(logged);
    std::vector<std::pair<Bytes, std::size_t>> by_total;
    for (const Bytes total : common_totals(hp)) by_total.emplace_back(total, by_total.size());
    std::ranges::sort(by_total);

    std::vector<CensusPair> pairs;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const auto next =
            std::ranges::lower_bound(by_total, std::pair(wanted[i], pairs.empty() ? 0 : pairs.back().hp + 1));
        if (next != by_total.end() && next->first == wanted[i]) pairs.push_back({i, next->second});
    }
    return pairs;
}

/// Turns the times of one clock into those of the other, from the censuses that both have timed.
class ClockMap {
public:
    void add(Seconds from, Seconds to) { known_.emplace_back(from, to); }

    /// On a straight line between the nearest of those, and at their average pace past the last.
    Seconds operator()(Seconds time) const {
        const auto next = std::ranges::lower_bound(known_, time, {}, &std::pair<Seconds, Seconds>::first);
        if (next == known_.begin()) return next->second;
        const auto [from, to] = *(next - 1);
        if (next == known_.end()) return from > 0 ? time * to / from : to + time;
        return std::lerp(to, next->second, (time - from) / (next->first - from));
    }

private:
    std::vector<std::pair<Seconds, Seconds>> known_{{0, 0}};
};

void add_mutator_times(Heap& logged, const Heap& hp, const std::vector<CensusPair>& pairs) {
    ClockMap to_mutator;
    for (const auto [i, j] : pairs) to_mutator.add(logged.censuses[i].time, hp.censuses[j].time);
    for (Census& census : logged.censuses) census.mutator_time = to_mutator(census.time);
    logged.opened = hp.opened;
    logged.closed = hp.closed;
}

void add_wall_times(Heap& hp, const Heap& logged, const std::vector<CensusPair>& pairs) {
    ClockMap to_wall;
    for (const auto [i, j] : pairs) to_wall.add(hp.censuses[j].time, logged.censuses[i].time);
    for (Census& census : hp.censuses) census.mutator_time = std::exchange(census.time, to_wall(census.time));
    // Several censuses can share one mutator time, so the measured wall times are put in as they are.
    for (const auto [i, j] : pairs) hp.censuses[j].time = logged.censuses[i].time;
    for (std::size_t j = 1; j < hp.censuses.size(); ++j)
        hp.censuses[j].time = std::max(hp.censuses[j].time, hp.censuses[j - 1].time);
    hp.clock = Clock::Wall;
}

}  // namespace

bool share_censuses(const Heap& logged, const Heap& hp) {
    if (hp.breakdown != logged.breakdown && hp.breakdown != Breakdown::Unknown &&
        logged.breakdown != Breakdown::Unknown)
        return false;
    return 10 * pair_censuses(logged, hp).size() >= 9 * std::min(hp.censuses.size(), logged.censuses.size());
}

void add_hp_censuses(Profile& run, Heap hp, std::vector<Marker> marks) {
    if (hp.is_walked) {  // it has the eventlog's clock already
        run.heap = std::move(hp);
        return;
    }
    Heap logged = std::exchange(run.heap, std::nullopt).value_or(Heap{.clock = Clock::Wall});
    const std::vector<CensusPair> pairs = pair_censuses(logged, hp);
    const bool has_timeline = !pairs.empty() || !run.markers.empty() || run.runtime;
    if (logged.clock != Clock::Wall || !has_timeline) {
        run.heap = std::move(hp);
        run.markers = std::move(marks);  // they must keep the heap's clock
        return;
    }
    // Only the eventlog has whole stacks, and those are worth more than a few censuses that it lost. For anything else
    // the .hp file has the same and may have more.
    if (logged.breakdown == Breakdown::Stack && 10 * logged.censuses.size() >= 9 * hp.censuses.size()) {
        add_mutator_times(logged, hp, pairs);
        run.heap = std::move(logged);
        return;
    }
    if (pairs.size() < hp.censuses.size())
        run.diagnostics.note(fmt::format(
            "{}: the eventlog lacks {} of the {} censuses, so their wall times are estimated from their mutator times",
            run.file, hp.censuses.size() - pairs.size(), hp.censuses.size()));
    add_wall_times(hp, logged, pairs);
    hp.is_filtered = hp.is_filtered || logged.is_filtered;
    run.heap = std::move(hp);
}

void subtract_pauses(Heap& heap, const Runtime& runtime) {
    if (heap.clock != Clock::Wall || runtime.pauses.empty()) return;
    Seconds paused = 0;
    Seconds running = 0;
    auto pause = runtime.pauses.begin();
    for (Census& census : heap.censuses) {
        for (; pause != runtime.pauses.end() && pause->time + pause->length <= census.time; ++pause)
            paused += pause->length;
        const Seconds into_pause = pause == runtime.pauses.end() ? 0 : std::max(0.0, census.time - pause->time);
        running = std::max(running, census.time - paused - into_pause);
        if (!census.mutator_time) census.mutator_time = running;
    }
}

}  // namespace heapscope
