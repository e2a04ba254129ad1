#include "analysis/heap/tiles.h"

#include <algorithm>
#include <span>
#include <utility>

namespace heapscope {

Sampling sample_censuses(const Heap& heap, std::size_t most_cells, std::vector<std::size_t> kept) {
    const std::size_t count = heap.censuses.size();
    const std::size_t length = (count + most_cells - 1) / most_cells;
    kept.insert(kept.end(), {0, count - 1});
    std::ranges::sort(kept);
    const auto is_kept = [&](std::size_t i) { return std::ranges::binary_search(kept, i); };

    const std::vector<double> weights = census_weights(heap);
    Sampling sampling;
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

std::vector<Tiles> tile_bands(const Heap& heap, const Sampling& sampling, std::span<const BandId> bands,
                              std::size_t cells_per_tile) {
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
    const std::size_t cells = sampling.ends.size();
    const std::vector<double> zeros((cells + cells_per_tile - 1) / cells_per_tile);
    std::vector<Tiles> tiles(spare, {zeros, zeros});
    for (std::size_t tile = 0, census = 0; tile < zeros.size(); ++tile) {
        double tile_weight = 0;
        for (; census < sampling.ends[std::min(cells, (tile + 1) * cells_per_tile) - 1]; ++census) {
            const double weight = std::max(weights[census], 1e-18);  // a tile of one moment still has a mean
            tile_weight += weight;
            for (const BandSize& size : heap.censuses[census].sizes) {
                Sum& sum = sums[rows[size.band]];
                sum.high = std::max(sum.high, static_cast<double>(size.bytes));
                sum.weighted += weight * static_cast<double>(size.bytes);
            }
        }
        for (std::uint32_t row = 0; row < spare; ++row) {
            const Sum sum = std::exchange(sums[row], {});
            tiles[row].highs[tile] = sum.high;
            tiles[row].means[tile] = sum.weighted / tile_weight;
        }
    }
    return tiles;
}

}  // namespace heapscope
