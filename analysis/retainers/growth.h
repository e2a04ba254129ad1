// Says how much each accumulation has grown, although objects have no identity from one snapshot to the next.
#pragma once

#include "analysis/retainers/accumulations.h"

namespace heapscope {

struct Growth {
    PartId part;        // an accumulation point, or the part below it that has nearly all the growth
    Inventory changes;  // they can be negative
    PartId moved_from;  // its point in the earlier snapshot, if another path led there
};

/// Of each point in `now`, in their order.
[[nodiscard]] std::vector<Growth> growth_since(const Accumulations& before, const Accumulations& now);

}  // namespace heapscope
