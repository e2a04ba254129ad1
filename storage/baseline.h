// The file that `check --save-baseline` writes.
#pragma once

#include "analysis/compare/baseline.h"

namespace heapscope {

/// JSON with one band or cost centre on each line, in order of name, so that a change shows as a small diff.
/// It holds no arguments, date or folder, since it is meant to be committed.
[[nodiscard]] std::string write_baseline(const std::vector<Measurements>& runs);

/// One for each run that was saved, in any released format.
[[nodiscard]] std::vector<Baseline> read_baseline(const std::string& name, std::string_view text);

}  // namespace heapscope
