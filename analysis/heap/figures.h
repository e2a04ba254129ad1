// The figures of a heap and of each band. All are weighted by time, since censuses are unevenly spaced.
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "parsers/model/heap.h"

namespace heapscope {

struct BandFigures {
    Bytes peak = 0;
    Bytes at_heap_peak = 0;
    double byte_seconds = 0;
    double mean = 0;
    double deviation = 0;
};

struct HeapFigures {
    Bytes peak = 0;
    std::size_t peak_census = 0;
    Seconds peak_time = 0;
    Seconds duration = 0;  // from the first census to the last
    double byte_seconds = 0;
    double mean = 0;
    std::vector<BandFigures> bands;  // by BandId
};

[[nodiscard]] HeapFigures measure(const Heap& heap);

/// The share of the run that each census stands for, by the trapezoid rule. Equal shares if no time passes.
[[nodiscard]] std::vector<double> census_weights(const Heap& heap);

/// The bands but for the remainder, by falling `score`, and then by name.
template <class Score>
[[nodiscard]] std::vector<BandId> rank_bands(const Heap& heap, Score score) {
    std::vector<BandId> ranking;
    for (BandId id = 0; id < heap.bands.size(); ++id) {
        if (heap.bands[id].left_out == 0) ranking.push_back(id);
    }
    std::ranges::sort(ranking, [&](BandId a, BandId b) {
        const auto first = score(a);
        const auto second = score(b);
        return first != second ? first > second : std::tie(heap.bands[a].name, a) < std::tie(heap.bands[b].name, b);
    });
    return ranking;
}

/// The first `top` of a ranking; 0 is all.
template <class Item>
[[nodiscard]] std::vector<Item> first_of(std::vector<Item> ranking, std::size_t top) {
    if (top != 0 && ranking.size() > top) ranking.resize(top);
    return ranking;
}

}  // namespace heapscope
