// Tells the way to a part of a heap in few steps.
#pragma once

#include "analysis/retainers/holder.h"
#include "analysis/retainers/structure.h"

namespace heapscope {

[[nodiscard]] Path path_to(const Structure& structure, PartId part);

/// The same for a part in two snapshots, whichever frames and closures lead to it at those moments.
[[nodiscard]] std::string lasting_key(const Structure& structure, PartId part);

}  // namespace heapscope
