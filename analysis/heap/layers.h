// Picks and orders the bands of a chart.
#pragma once

#include <span>

#include "analysis/heap/figures.h"

namespace heapscope {

enum class LayerOrder : std::uint8_t {
    Steady,  // steady bands lowest, since a flat band that rides on a growing one seems to grow
    Size,    // largest mean lowest
    Peak,    // highest peak lowest
    Name,    // alphabetical, read from the top
};

struct Layer {
    BandId id;  // in the heap, unless it is a sum made for the chart
    Band band;
    BandFigures figures;
    std::vector<double> sizes;  // one for each census
};

struct Layers {
    Clock clock = Clock::Mutator;
    std::vector<Seconds> times;
    std::vector<Layer> layers;  // from the bottom
    Bytes peak = 0;

    /// False when all censuses share one moment, so that there is nothing to draw over time.
    [[nodiscard]] bool spans_time() const { return !times.empty() && times.back() > times.front(); }
};

/// Every band of the heap as a layer, in the heap's order. Throws if they are too many to draw.
[[nodiscard]] Layers layers_of(const Heap& heap);

/// Only these bands, in this order, and no remainder.
[[nodiscard]] Layers layers_of(const Heap& heap, const HeapFigures& figures, std::span<const BandId> bands);

/// The total of each census, or the sum of some bands in it.
[[nodiscard]] std::vector<double> totals_of(const Heap& heap);
[[nodiscard]] std::vector<double> totals_of(const Heap& heap, std::span<const BandId> bands);

/// The `top` bands that matter most, whether by area or by a brief peak.
[[nodiscard]] std::vector<BandId> rank_by_importance(const Heap& heap, const HeapFigures& figures, std::size_t top);

/// Those bands, and the remainder. Without `top`, up to 15 that are thick enough to see.
[[nodiscard]] Layers choose_layers(const Heap& heap, const HeapFigures& figures, std::optional<std::size_t> top,
                                   LayerOrder order);

}  // namespace heapscope
