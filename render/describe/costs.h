// The totals of the `time` section, to which the tables of hotspots, stacks and retention are added.
#pragma once

#include "analysis/analysis.h"
#include "analysis/tree/summary.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Section describe_totals(const Analysis& run);
/// What rounding hides, and whether the ticks are too few to trust.
void add_caveats(Section& section, const CallTree& tree, const TreeSummary& summary);

}  // namespace heapscope
