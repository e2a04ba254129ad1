// Tells from a holder's path and contents why it keeps too much.
#pragma once

#include "analysis/retainers/holder.h"

namespace heapscope {

[[nodiscard]] Cause cause_of(const Holder& holder);

/// Whether it is large among these, and shows a fault.
[[nodiscard]] bool deserves_advice(const Holder& holder, const Holders& among);

}  // namespace heapscope
