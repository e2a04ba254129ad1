// Lists source lines with what they cost.
#pragma once

#include "analysis/source_lines.h"
#include "render/document/document.h"

namespace heapscope {

/// The `top` hottest lines, each among its neighbours; 0 is all. Throws if there are none.
[[nodiscard]] Document describe_source_lines(const Analysis& run, const SourceLines& found, std::size_t top,
                                             const SourceLookup& sources);

/// One row for each of the hottest lines, without its neighbours.
[[nodiscard]] Table hottest_lines(const SourceLines& found, std::size_t top, const SourceLookup& sources);

}  // namespace heapscope
