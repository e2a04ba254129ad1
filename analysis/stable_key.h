// Names that survive a rebuild, by which bands and cost centres are matched between runs.
#pragma once

#include <algorithm>

#include "parsers/model/cost_centre.h"
#include "parsers/model/heap.h"

namespace heapscope {

/// Free of numbers, addresses, package versions and hashes, compiler uniques and lines. Addresses mean nothing in
/// another build, so all info tables that no record names share one key.
/// Keys are valid UTF-8, so that they survive being stored as JSON.
[[nodiscard]] Name stable_key(const Name& name);
[[nodiscard]] std::string stable_key(const CostCentre& centre);

/// Whether GHC made this name up, as it does `lvl8` and `main11`, and gave it no place in the source.
[[nodiscard]] bool is_floated_out(const CostCentre& centre);

}  // namespace heapscope
