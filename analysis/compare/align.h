// Makes sure that runs can be compared.
#pragma once

#include <set>
#include <span>

#include "analysis/compare/digest.h"

namespace heapscope {

/// The RTS flags but for those that only say how often to sample or where to write.
[[nodiscard]] std::set<std::string> telling_flags(const Run& run);

/// Makes the runs' keys alike where one has whole stacks and another has them cut by -L. Throws if their breakdowns
/// differ, and returns warnings about other differences that can move the figures.
[[nodiscard]] std::vector<std::string> align_runs(ComparedRun& now, std::span<ComparedRun> before);

}  // namespace heapscope
