// The costs that belong to the runtime and not to the program.
#pragma once

#include "parsers/model/call_tree.h"

namespace heapscope {

struct Overhead {
    std::string name;
    Cost cost;
};

[[nodiscard]] bool is_overhead(const CostCentre& centre);

/// Takes GC, SYSTEM, IDLE and the profiler's own cost out of the nodes and the total, as `-p` does and `-pa` does not.
std::vector<Overhead> set_aside_overheads(CallTree& tree);

}  // namespace heapscope
