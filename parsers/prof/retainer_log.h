// The text that a retainer profile puts around the report, or in place of it.
#pragma once

#include <string_view>

#include "parsers/model/profile.h"

namespace heapscope {

/// Takes in `line` if it belongs to that text, and says whether it does.
bool read_retainer_line(std::string_view line, Profile& profile);

}  // namespace heapscope
