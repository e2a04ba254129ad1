// Turns a tree as it was read into one whose nodes add up to its total.
#pragma once

#include "parsers/model/call_tree.h"

namespace heapscope {

/// Rounded costs are moved within their rounding to agree with the printed inherited costs, and what no row shows goes
/// into frames that say so. Every other function on trees expects this first.
void reconcile(CallTree& tree);

}  // namespace heapscope
