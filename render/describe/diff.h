// The result of `diff`.
#pragma once

#include "analysis/compare/diff.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Document describe_diff(const Diff& diff);

}  // namespace heapscope
