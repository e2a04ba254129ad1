// The table that a check opens with, and the same figures for a history.
#pragma once

#include "analysis/compare/suite.h"
#include "render/document/document.h"

namespace heapscope {

/// A row for each rule that does not pass, and for each figure that changed enough to matter.
[[nodiscard]] Table figure_table(const JudgedSuite& suite);

[[nodiscard]] std::vector<TrackedFigure> tracked_figures(const JudgedSuite& suite);

}  // namespace heapscope
