// The file that `check --save-baseline` writes.
#pragma once

#include "analysis/compare/baseline.h"

namespace heapscope {

/// JSON with one band or cost centre on each line, in order of name, so that a change shows as a small diff.
/// It holds no command line, date or path, since it is meant to be committed.
[[nodiscard]] std::string write_baseline(const Measurements& measurements);

[[nodiscard]] Baseline read_baseline(const std::string& name, std::string_view text);

}  // namespace heapscope
