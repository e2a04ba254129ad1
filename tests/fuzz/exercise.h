// The fuzz targets, one for each kind of input.
#pragma once

#include <string_view>

namespace heapscope::test {

/// scripts/fuzz lists the targets. An Error is a good outcome; a broken invariant throws std::logic_error. Returns
/// false if the input is of another target's format.
bool exercise(std::string_view target, std::string_view bytes);

}  // namespace heapscope::test
