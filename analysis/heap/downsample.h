// Cuts a heap down to a size that a page can carry, keeping every band's peak and mean.
#pragma once

#include <span>

#include "analysis/heap/figures.h"

namespace heapscope {

/// Censuses gathered into points. If they are few enough, each is a point.
struct Downsampling {
    std::vector<std::size_t> ends;   // of each point, as an index of a census
    std::vector<std::size_t> picks;  // the census that stands for each point: its largest
    std::vector<double> weights;     // each point's share of the run
};

/// The first and last census, and those in `kept`, are points of their own.
[[nodiscard]] Downsampling downsample(const Heap& heap, std::size_t most_points, std::vector<std::size_t> kept);

/// A band's sizes over time, in buckets of so many points each.
struct BucketSizes {
    std::vector<double> highs;
    std::vector<double> means;
};

/// For each of `bands`.
[[nodiscard]] std::vector<BucketSizes> bucket_sizes(const Heap& heap, const Downsampling& sampling,
                                                    std::span<const BandId> bands, std::size_t points_per_bucket);

}  // namespace heapscope
