// The `runtime` section of a summary.
#pragma once

#include "analysis/analysis.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Section describe_runtime(const Analysis& run);

}  // namespace heapscope
