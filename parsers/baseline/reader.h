// Reads the file that `check --save-baseline` writes.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

[[nodiscard]] bool looks_like_baseline(std::string_view start);
[[nodiscard]] Profile read_baseline(Input& input);

}  // namespace heapscope
