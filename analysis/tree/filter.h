// Applies --include and --exclude to whole stacks.
#pragma once

#include "analysis/pattern.h"
#include "parsers/model/call_tree.h"

namespace heapscope {

/// Keeps the stacks that hold an included cost centre and no excluded one. The rest become one frame.
void filter_stacks(CallTree& tree, const Filter& filter);

}  // namespace heapscope
