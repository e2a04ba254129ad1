#include "analysis/heap/downsample.h"

#include <algorithm>
#include <span>
#include <utility>

namespace heapscope {

Downsampling downsample(const Heap& heap, std::size_t most_points, std::vector<std::size_t> kept) {
    const std::size_t count = heap.censuses.size();
    const std::size_t length = (count + most_points - 1) / most_points;
    kept.insert(kept.end(), {0, count - 1});
    std::ranges::sort(kept);
    const auto is_kept = [&](std::size_t i) { return std::ranges::binary_search(kept, i); };

    const std::vector<double> weights = census_weights(heap);
    Downsampling sampling;
    for (std::size_t first = 0, end = 0; first < count; first = end) {
        std::size_t pick = first;
        double weight = 0;
        do {
            if (heap.censuses[end].total > heap.censuses[pick].total) pick = end;
            weight += weights[end++];
        } while (end < count && end - first < length && !is_kept(first) && !is_kept(end));
        sampling.ends.push_back(end);
        sampling.picks.push_back(pick);
        sampling.weights.push_back(weight);
    }
    return sampling;
}

std::vector<BucketSizes> bucket_sizes(const Heap& heap, const Downsampling& sampling, std::span<const BandId> bands,
                                      std::size_t points_per_bucket) {
    // Bands that are not asked for share one spare row, which saves a test for every entry of every census.
    const auto spare = static_cast<std::uint32_t>(bands.size());
    std::vector<std::uint32_t> rows(heap.bands.size(), spare);
    for (std::uint32_t row = 0; row < spare; ++row) rows[bands[row]] = row;
    struct Sum {
        double high = 0;
        double weighted = 0;
    };
    std::vector<Sum> sums(spare + 1);

    const std::vector<double> weights = census_weights(heap);
    const std::size_t points = sampling.ends.size();
    const std::vector<double> zeros((points + points_per_bucket - 1) / points_per_bucket);
    std::vector<BucketSizes> buckets(spare, {zeros, zeros});
    for (std::size_t bucket = 0, census = 0; bucket < zeros.size(); ++bucket) {
        double bucket_weight = 0;
        for (; census < sampling.ends[std::min(points, (bucket + 1) * points_per_bucket) - 1]; ++census) {
            const double weight = std::max(weights[census], 1e-18);  // a bucket of one moment still has a mean
            bucket_weight += weight;
            for (const BandSize& size : heap.censuses[census].sizes) {
                Sum& sum = sums[rows[size.band]];
                sum.high = std::max(sum.high, static_cast<double>(size.bytes));
                sum.weighted += weight * static_cast<double>(size.bytes);
            }
        }
        for (std::uint32_t row = 0; row < spare; ++row) {
            const Sum sum = std::exchange(sums[row], {});
            buckets[row].highs[bucket] = sum.high;
            buckets[row].means[bucket] = sum.weighted / bucket_weight;
        }
    }
    return buckets;
}

}  // namespace heapscope
