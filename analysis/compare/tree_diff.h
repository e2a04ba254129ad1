// Two runs' stacks in one tree, for a differential flame graph.
#pragma once

#include "analysis/compare/measurements.h"
#include "analysis/tree/frames.h"

namespace heapscope {

/// Both runs' stacks in one tree. A stack is as wide as its cost in the run where that is larger.
struct TreeDiff {
    CallTree tree;
    std::vector<Frame> frames;
    std::vector<double> changes;  // of each frame's total, in bytes, seconds or entries
};
[[nodiscard]] TreeDiff diff_trees(const CallTree& before, const CallTree& now, const CostMeasurements& old_costs,
                                  Metric metric, Pruning pruning);

}  // namespace heapscope
