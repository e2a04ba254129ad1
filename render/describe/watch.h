// The view of a run in progress.
#pragma once

#include "analysis/compare/comparison.h"
#include "render/document/document.h"

namespace heapscope {

/// What a thinned run no longer says of itself.
struct RunTally {
    std::size_t censuses = 0;
    Bytes peak = 0;
};

/// Its verdict is one line that stands alone. The run must have a census.
[[nodiscard]] Document describe_progress(const Analysis& run, const Comparison& comparison, RunTally tally);

}  // namespace heapscope
