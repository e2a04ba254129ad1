// Two runs' heaps in the same layers, for drawing them side by side.
#pragma once

#include "analysis/compare/align.h"
#include "analysis/heap/layers.h"

namespace heapscope {

/// The bands that matter most in either run, summed by key, in the same order for the old run and the new.
[[nodiscard]] std::array<Layers, 2> shared_layers(const Heap& before, const Heap& now, const Alignment& alignment,
                                                  std::size_t top);

}  // namespace heapscope
