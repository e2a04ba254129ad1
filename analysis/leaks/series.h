// The bands' sizes over the run, in the form that the leak method works on.
#pragma once

#include <span>
#include <vector>

#include "analysis/heap/figures.h"

namespace heapscope {

/// Sizes at positions in the run, which rise from 0 to 1.
struct Series {
    std::span<const double> positions;
    std::span<const double> sizes;

    [[nodiscard]] std::size_t size() const { return sizes.size(); }
    /// Of the first point at or after this position.
    [[nodiscard]] std::size_t index_of(double position) const;
    /// Of the first point after warm-up, or an earlier one where few would be left.
    [[nodiscard]] std::size_t warm_index() const;
    [[nodiscard]] Series between(std::size_t first, std::size_t end) const {
        return {positions.subspan(first, end - first), sizes.subspan(first, end - first)};
    }
    [[nodiscard]] Series from(std::size_t first) const { return between(first, size()); }
};

/// The lowest point in each of some blocks. Spikes and batches, which are given back, do not show in it.
struct Floor {
    std::vector<double> positions;
    std::vector<double> sizes;
};
[[nodiscard]] Floor floor_of(Series series, std::size_t blocks);

/// A long run is cut into a few hundred stretches, and each is one point with its lowest sizes.
struct HeapSeries {
    std::vector<BandId> bands;               // those large enough to matter
    std::vector<std::vector<double>> sizes;  // by row of `bands`
    std::vector<double> totals;
    std::vector<double> positions;
    std::vector<Seconds> times;

    [[nodiscard]] Series band(std::size_t row) const { return {positions, sizes[row]}; }
    [[nodiscard]] Series total() const { return {positions, totals}; }
};
[[nodiscard]] HeapSeries series_of(const Heap& heap, const HeapFigures& figures, std::span<const double> allocated,
                                   double least_peak);

}  // namespace heapscope
