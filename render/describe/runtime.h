// The `runtime` section of a summary.
#pragma once

#include "analysis/analysis.h"
#include "render/document/document.h"

namespace heapscope {

/// The main figures in a sentence or two, as far as the run has them.
[[nodiscard]] std::string runtime_verdict(const Analysis& run);
[[nodiscard]] Section describe_runtime(const Analysis& run);

}  // namespace heapscope
