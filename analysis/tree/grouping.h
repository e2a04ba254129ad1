// Merges the cost centres of a tree, as --own and --by ask.
#pragma once

#include "parsers/model/breakdown.h"
#include "parsers/model/call_tree.h"

namespace heapscope {

/// Charges the cost of other modules to the nearest caller in a module that matches one of `patterns`.
void charge_to_own_modules(CallTree& tree, const std::vector<std::string>& patterns);

[[nodiscard]] constexpr bool can_group_centres(Breakdown by) {
    return by == Breakdown::Module || by == Breakdown::File;
}

/// Makes each module, or each source file, one cost centre. Other breakdowns of a tree are refused.
void group_centres(CallTree& tree, Breakdown by);

}  // namespace heapscope
