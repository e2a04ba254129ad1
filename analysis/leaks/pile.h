// Decides whether a heap spends most of its run in one great pile.
#pragma once

#include "analysis/leaks/trend.h"

namespace heapscope {

struct Pile {
    std::size_t first = 0;  // the last point before it
    std::size_t top = 0;
    double base = 0;
    double height = 0;  // above the base
};

[[nodiscard]] std::optional<Pile> find_pile(Series totals);

}  // namespace heapscope
