// Undoes what a CI log, a build tool, a quoted reply or a web page did to text that was copied through it.
#pragma once

#include "parsers/input/input.h"

namespace heapscope {

/// Without colour codes, and with plain spaces for non-breaking ones.
[[nodiscard]] std::string plain_line(std::string_view line);
/// Whether `plain_line` would leave it as it is.
[[nodiscard]] bool is_plain_text(std::string_view text);

/// `input` with each line made plain, and without the prefix that its lines have. `prefix` is that of one line; the
/// others may have other numbers in theirs, as time stamps do.
[[nodiscard]] Input without_decoration(Input input, std::string_view prefix);

}  // namespace heapscope
