// The tables of calls and stacks.
#pragma once

#include "analysis/tree/costs.h"
#include "analysis/tree/frames.h"
#include "render/document/document.h"

namespace heapscope {

void add_hottest_path(Section& section, const CallTree& tree, std::vector<Frame> path, Metric metric);
void add_calls(Section& section, const CallTree& tree, const Calls& calls);
void add_frames(Section& section, const CallTree& tree, std::vector<Frame> frames, Metric metric, Direction direction);

}  // namespace heapscope
