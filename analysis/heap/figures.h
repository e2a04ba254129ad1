// The figures of a heap and of each band. Censuses are unevenly spaced, so each counts for the time that the program
// ran around it. That leaves GC pauses out, so that a .hp file, an eventlog and another machine agree on a mean.
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "analysis/ranking.h"
#include "parsers/model/census_builder.h"

namespace heapscope {

struct BandFigures {
    Bytes peak = 0;
    Bytes at_heap_peak = 0;
    Bytes last = 0;
    double byte_seconds = 0;
    double mean = 0;
    double middle_mean = 0;  // over the run's middle third
    double late_mean = 0;    // over its last third, when caches are full
    double deviation = 0;
    double fitted_growth = 0;  // over the whole run, of the straight line that fits best
};

struct HeapFigures {
    Bytes peak = 0;
    std::size_t peak_census = 0;
    Seconds peak_time = 0;
    Seconds duration = 0;     // from the first census to the last
    double byte_seconds = 0;  // the area of the chart, by the heap's own clock
    double mean = 0;
    std::vector<BandFigures> bands;  // by BandId
};

[[nodiscard]] HeapFigures measure(const Heap& heap);
/// As if its bands had been merged.
[[nodiscard]] HeapFigures measure(const Heap& heap, const BandMapping& mapping);

/// How much of a -hi heap is in bands that no IPE record names. 0 for any other heap.
[[nodiscard]] double unnamed_share(const Heap& heap, const HeapFigures& figures);

/// The share of the run that each census stands for, by the trapezoid rule. Equal shares if no time passes, or if
/// censuses were taken by allocation, which makes the mean as repeatable as they are.
[[nodiscard]] std::vector<double> census_weights(const Heap& heap);

/// The first `top` bands by falling `score`, and then by name; 0 is all. The remainder is not among them.
template <class Score>
[[nodiscard]] std::vector<BandId> rank_bands(const Heap& heap, Score score, std::size_t top = 0) {
    std::vector<BandId> ranking;
    for (const BandId id : heap.bands.ids()) {
        if (!heap.bands[id].name.is_remainder()) ranking.push_back(id);
    }
    keep_top(ranking, top, [&](BandId a, BandId b) {
        const auto first = score(a);
        const auto second = score(b);
        return first != second ? first > second
                               : std::tie(heap.bands[a].name.text(), a) < std::tie(heap.bands[b].name.text(), b);
    });
    return ranking;
}

}  // namespace heapscope
