// The four lines that open a .hp file.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/run.h"

namespace heapscope {

/// What ends the date of a .hp file that we wrote, which tells it from one that GHC wrote.
constexpr std::string_view export_mark = " (exported by heapscope)";

/// Leaves `input` at the line after the header.
[[nodiscard]] Run read_hp_header(Input& input);

}  // namespace heapscope
