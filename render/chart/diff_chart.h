// Two runs in one picture.
#pragma once

#include <array>

#include "analysis/compare/align.h"
#include "analysis/compare/tree_diff.h"
#include "render/chart/flame.h"
#include "render/chart/heap_chart.h"

namespace heapscope {

/// Side by side, on the same axes and in the same colours.
struct HeapPair {
    Heading heading;
    std::array<HeapChart, 2> sides;  // old, then new, with the same layers
    std::array<std::string, 2> captions;
};

[[nodiscard]] HeapPair heap_pair_of(const Analysis& before, const Analysis& now, const Alignment& alignment,
                                    std::size_t top, Palette palette);
[[nodiscard]] Scene lay_out(const HeapPair& pair, std::optional<Size> size, const MeasureText& measure);

/// Red where the cost rose and blue where it fell.
[[nodiscard]] FlameGraph flame_of(const TreeDiff& diff, Metric metric, Palette palette);

}  // namespace heapscope
