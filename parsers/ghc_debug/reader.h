// Reads a census file of ghc-debug, which is one snapshot of a heap.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

[[nodiscard]] bool looks_like_debug_census(std::string_view start);
[[nodiscard]] Profile read_debug_census(Input& input);

}  // namespace heapscope
