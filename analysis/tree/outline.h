// A call tree as columns, cut down to so many stacks.
#pragma once

#include "parsers/model/call_tree.h"

namespace heapscope {

/// In pre-order. Stacks that cost neither time nor allocation are left out.
struct Outline {
    std::vector<CentreId> centres;  // none for the sum of siblings that were too small to keep
    std::vector<std::uint32_t> depths;
    std::vector<double> ticks;  // each stack's own
    std::vector<double> bytes;
};

[[nodiscard]] Outline outline_of(const CallTree& tree, std::size_t most_stacks);

}  // namespace heapscope
