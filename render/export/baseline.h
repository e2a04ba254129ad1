// Writes a baseline file.
#pragma once

#include "parsers/model/digest.h"

namespace heapscope {

/// JSON with one band or cost centre on each line, in order of name, so that a change shows as a small diff.
/// It holds no command line, date or path, since it is meant to be committed.
[[nodiscard]] std::string write_baseline(const Measurements& digest);

}  // namespace heapscope
