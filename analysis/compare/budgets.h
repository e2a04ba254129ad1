// The budgets that pick bands or cost centres by pattern.
#pragma once

#include "analysis/compare/gate.h"

namespace heapscope {

/// A budget holds for the sum of all that its pattern matches: a size caps the bands' peak or the cost centres'
/// allocation, and a percentage the growth of the bands' mean or of that allocation. Warns of patterns, the accepted
/// ones too, that match nothing.
void check_pattern_budgets(const ComparedRun& run, const std::vector<Digest>& baselines, const Policy& policy,
                           GateResult& result);

}  // namespace heapscope
