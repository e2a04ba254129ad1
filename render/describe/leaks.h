// The result of `leaks`.
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/source_lines.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Document describe_leaks(const Analysis& run, const Comparison& comparison, std::size_t top,
                                      const SourceLookup& sources = {});

}  // namespace heapscope
