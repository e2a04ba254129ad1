// Holders as a call tree, for flame graphs and exports.
#pragma once

#include "analysis/retainers/holder.h"
#include "parsers/model/call_tree.h"

namespace heapscope {

/// Each holder's path, with its contents above it.
[[nodiscard]] CallTree tree_of_holders(const Holders& found);

}  // namespace heapscope
