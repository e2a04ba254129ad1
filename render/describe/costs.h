// The totals of the `time` section, to which the tables of hotspots, stacks and retention are added.
#pragma once

#include "analysis/tree/overheads.h"
#include "analysis/tree/summary.h"
#include "render/document/document.h"

namespace heapscope {

/// `stated` is the total before the overheads were set aside.
[[nodiscard]] Section describe_totals(const CallTree& tree, const Cost& stated, const std::vector<Overhead>& overheads);
/// What rounding hides, and whether the ticks are too few to trust.
void add_caveats(Section& section, const CallTree& tree, const TreeSummary& summary);

}  // namespace heapscope
