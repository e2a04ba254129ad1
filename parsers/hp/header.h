// The four lines that open a .hp file.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/run.h"

namespace heapscope {

/// Leaves `input` at the line after the header.
[[nodiscard]] Run read_hp_header(Input& input);

}  // namespace heapscope
