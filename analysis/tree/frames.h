// A call tree pruned to what is large enough to show, for flame graphs and printed trees.
#pragma once

#include "parsers/model/call_tree.h"

namespace heapscope {

enum class Direction : std::uint8_t {
    TopDown,   // from the root to the callees
    BottomUp,  // from where the cost is spent to the callers
};

struct Frame {
    /// None for the sum of siblings too small to show, and for the root of a bottom-up tree.
    CentreId centre;
    std::uint32_t depth = 0;
    double total = 0;
    double self = 0;         // the part of `total` that no deeper frame has
    std::size_t merged = 0;  // how many siblings it stands for, if it is such a sum
    NodeId node;             // the first of those that it was made from
};

struct Pruning {
    double least_share = 0.01;
    std::uint32_t most_depth = UINT32_MAX;  // what lies deeper becomes one frame
};

/// In pre-order from one root, with the largest sibling first. Totals are kept at every frame.
[[nodiscard]] std::vector<Frame> frames_of(const CallTree& tree, Metric metric, Direction direction, Pruning pruning);

/// From the root, always into the costliest callee, for as long as that costs more than the frame itself.
[[nodiscard]] std::vector<Frame> hottest_path(const CallTree& tree, Metric metric);

}  // namespace heapscope
