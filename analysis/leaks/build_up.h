// Finds a heap that rises to one great hump.
#pragma once

#include "analysis/leaks/trend.h"

namespace heapscope {

struct BuildUp {
    Rise rise;            // from its foot to its top
    std::size_t end = 0;  // one past its last point
    /// One list or chain of thunks that is nearly the whole run and the whole heap, and is then let go.
    bool is_classic = false;
};

[[nodiscard]] std::optional<BuildUp> find_build_up(const HeapSeries& heap);

}  // namespace heapscope
