// The names that an executable gave, as a file that outlives it. A run folder holds one.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

[[nodiscard]] bool looks_like_names(std::string_view start);

/// A line for each info table, with tabs between its fields.
[[nodiscard]] std::string write_names(const Profile& executable);
[[nodiscard]] Profile read_names(Input& input);

}  // namespace heapscope
