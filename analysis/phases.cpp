#include "analysis/phases.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "analysis/ranking.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

void add_to(std::optional<double>& sum, std::optional<double> amount) {
    if (amount) sum = sum.value_or(0) + *amount;
}

std::vector<Phase> all_phases(const Profile& profile) {
    const bool censused = profile.heap && !profile.heap->censuses.empty();
    const bool same_clock = profile.runtime && (!censused || profile.heap->clock == Clock::Wall);
    Seconds end = std::max({profile.markers.back().time, same_clock ? profile.runtime->end : 0,
                            censused ? profile.heap->censuses.back().time : 0});
    std::vector<Phase> phases{{.start = same_clock ? profile.runtime->start : 0}};
    for (const Marker& marker : profile.markers) phases.push_back({.marker = marker.text, .start = marker.time});
    for (Phase& phase : std::views::reverse(phases)) phase.length = std::exchange(end, phase.start) - phase.start;

    const auto at = [&](Seconds time) -> Phase& {
        return *(std::ranges::upper_bound(phases.begin() + 1, phases.end(), time, {}, &Phase::start) - 1);
    };
    const auto raise_peak = [&](Seconds time, Bytes bytes) {
        auto& peak = at(time).peak;
        peak = std::max(peak.value_or(0), bytes);
    };
    if (censused) {
        for (const Census& census : profile.heap->censuses) raise_peak(census.time, census.total);
    }
    if (!same_clock) return phases;
    for (const auto [time, bytes] : profile.runtime->allocated) add_to(at(time).allocated, bytes);
    for (const auto [time, length] : profile.runtime->pauses) add_to(at(time).paused, length);
    for (const auto [time, bytes] : profile.runtime->live) {
        if (!censused) raise_peak(time, bytes);
    }
    return phases;
}

}  // namespace

Phases phases_of(const Profile& profile, std::size_t top) {
    if (profile.markers.empty())
        throw Error(
            "--phases: {} has no markers; Debug.Trace.traceMarkerIO writes them to the eventlog, and --messages takes "
            "traceEventIO's too",
            profile.file);
    std::vector<Phase> all = all_phases(profile);
    std::vector<std::size_t> longest(all.size());
    std::iota(longest.begin(), longest.end(), 0);
    keep_top(longest, top,
             [&](std::size_t a, std::size_t b) { return std::pair(-all[a].length, a) < std::pair(-all[b].length, b); });
    std::ranges::sort(longest);

    Phases phases{.rest_count = all.size() - longest.size()};
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (std::ranges::binary_search(longest, i)) {
            phases.longest.push_back(std::move(all[i]));
            continue;
        }
        phases.rest.length += all[i].length;
        phases.rest.peak = std::max(phases.rest.peak, all[i].peak);
        add_to(phases.rest.allocated, all[i].allocated);
        add_to(phases.rest.paused, all[i].paused);
    }
    return phases;
}

}  // namespace heapscope
