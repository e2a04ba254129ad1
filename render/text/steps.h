// The words for a path through the heap.
#pragma once

#include <string>

#include "analysis/retainers/holder.h"

namespace heapscope {

/// Such as `thread main`, `Server (field 2)` or `a list of 41,000 Session`, without its source. Like all below, it is
/// rich text.
[[nodiscard]] std::string step_words(const Step& step);

/// Its steps with their sources, and `>` between them.
[[nodiscard]] std::string path_words(const Path& path);

/// Without counts, which differ between holders that a flame graph should join.
[[nodiscard]] std::string frame_words(const Step& step);

}  // namespace heapscope
