// The result of `diff`.
#pragma once

#include "analysis/compare/diff.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Document describe_diff(const Diff& diff);

// Its parts, which the page arranges in its own way.
[[nodiscard]] Document diff_verdict(const Diff& diff);
[[nodiscard]] std::vector<Fact> compared_files(const Diff& diff);
[[nodiscard]] Section describe_changes(const Diff& diff);

}  // namespace heapscope
