// Tells what to change in a run, what that should save and what it costs.
#pragma once

#include <string>

#include "analysis/analysis.h"

namespace heapscope {

/// Rich text.
[[nodiscard]] std::string advice_words(const Advice& advice, const Analysis& run);

/// As JSON has it.
[[nodiscard]] std::string_view remedy_key(Remedy remedy);

/// Why a run that may not leak still holds much memory, and what to do. Empty unless most of it is needless.
[[nodiscard]] std::string memory_warning(const Analysis& run);

}  // namespace heapscope
