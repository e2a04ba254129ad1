// A heap cut down to a bounded number of points, so that judging it costs one pass however long it is.
#pragma once

#include "analysis/heap/figures.h"
#include "analysis/leaks/trend.h"

namespace heapscope {

/// Each cell is a census, or a short stretch of them. It holds their lowest size, since the floor is what matters.
struct Cells {
    std::vector<double> places;  // from 0 to 1, and rising
    std::vector<Seconds> times;
    std::vector<double> totals;  // without what a filter left out
    std::vector<BandId> bands;
    std::vector<std::vector<double>> sizes;  // for each of `bands`

    [[nodiscard]] Series series(std::size_t row) const { return {places, sizes[row]}; }
};

/// For the few thousand largest of the bands whose peak is at least `least_peak`.
[[nodiscard]] Cells cells_of(const Heap& heap, const HeapFigures& figures, double least_peak);

}  // namespace heapscope
