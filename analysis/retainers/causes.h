// Tells from a holder's path and contents why it keeps too much.
#pragma once

#include "analysis/retainers/holder.h"

namespace heapscope {

[[nodiscard]] Cause cause_of(const Holder& holder);

}  // namespace heapscope
