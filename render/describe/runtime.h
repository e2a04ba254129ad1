// The `runtime` section of a summary.
#pragma once

#include "analysis/runtime.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Section describe_runtime(const RuntimeFigures& figures, bool censused);

}  // namespace heapscope
