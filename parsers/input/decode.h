// Undoes what was done to a file after GHC wrote it.
#pragma once

#include "parsers/input/input.h"

namespace heapscope {

/// The content of `source`: unpacked if it is gzip or zstd, and as UTF-8 without a byte-order mark if it has one.
[[nodiscard]] Input decode(std::unique_ptr<Source> source);

}  // namespace heapscope
