// Matches a function that was renamed or moved with its old self.
#pragma once

#include <memory>

#include "analysis/compare/measurements.h"

namespace heapscope {

/// The baseline, with such bands and cost centres under the keys that they have now, and their old ones as `former`.
[[nodiscard]] std::shared_ptr<const Measurements> follow_renames(std::shared_ptr<const Measurements> before,
                                                                 const Measurements& now);

}  // namespace heapscope
