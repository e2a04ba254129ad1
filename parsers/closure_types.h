// GHC's numbers for the kinds of heap objects, as in rts/storage/ClosureTypes.h.
#pragma once

#include <cstddef>
#include <string_view>

namespace heapscope {

/// Empty for a number that GHC does not use.
[[nodiscard]] std::string_view closure_type_name(std::size_t number);

}  // namespace heapscope
