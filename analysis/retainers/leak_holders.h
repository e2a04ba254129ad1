// Gives each leak the holder whose growth explains it.
#pragma once

#include <functional>

#include "analysis/leaks/leaks.h"
#include "analysis/retainers/holder.h"

namespace heapscope {

/// The holders of a run by their growth, up to its last snapshot or up to its largest.
using HoldersSource = std::function<const Holders&(bool up_to_the_largest)>;

/// Null if none explains a fair part of it.
[[nodiscard]] const Holder* holder_for(const Leak& leak, const Heap& heap, const HoldersSource& holders);

}  // namespace heapscope
