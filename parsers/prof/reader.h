// Reads the .prof time and allocation report of `+RTS -p`, `-P`, `-pa` or `-pj`.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

[[nodiscard]] bool looks_like_json_report(std::string_view start);
[[nodiscard]] bool looks_like_text_report(std::string_view start);
[[nodiscard]] Profile read_prof(Input& input, const ReadOptions& options);

}  // namespace heapscope
