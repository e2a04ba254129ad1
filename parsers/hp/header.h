// The four lines that open a .hp file.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// What ends the date of a .hp file that we wrote, which tells it from one that GHC wrote.
constexpr std::string_view export_mark = " (exported by heapscope)";

/// The same for one whose censuses we took ourselves. Its bands are as of -hi, and its times are wall times.
constexpr std::string_view walk_mark = " (walked by heapscope)";

/// `mark` is one of those two.
[[nodiscard]] std::string write_hp_header(std::string_view job, std::string_view date, std::string_view mark);
[[nodiscard]] bool looks_like_exported_hp(std::string_view start);

/// Leaves `input` at the line after the header. The profile has an empty heap.
[[nodiscard]] Profile read_hp_header(Input& input);

}  // namespace heapscope
