// Cuts a heap down to a size that a page can carry, keeping every band's peak and mean.
#pragma once

#include <span>

#include "analysis/heap/figures.h"

namespace heapscope {

/// Censuses gathered into cells. If they are few enough, each is a cell.
struct Sampling {
    std::vector<std::size_t> ends;   // of each cell, as an index of a census
    std::vector<std::size_t> picks;  // the census that stands for each cell: its largest
    std::vector<double> weights;     // each cell's share of the run
};

/// The first and last census, and those in `kept`, are cells of their own.
[[nodiscard]] Sampling sample_censuses(const Heap& heap, std::size_t most_cells, std::vector<std::size_t> kept);

/// A band's course, in tiles of so many cells each.
struct Tiles {
    std::vector<double> highs;
    std::vector<double> means;
};

/// For each of `bands`.
[[nodiscard]] std::vector<Tiles> tile_bands(const Heap& heap, const Sampling& sampling, std::span<const BandId> bands,
                                            std::size_t cells_per_tile);

}  // namespace heapscope
