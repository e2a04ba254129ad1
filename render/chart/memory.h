// The runtime's own readings of memory, as lines for a heap chart.
#pragma once

#include "parsers/model/runtime.h"
#include "render/chart/heap_chart.h"

namespace heapscope {

/// Over bands the lines are black and grey, so that they are not taken for bands.
[[nodiscard]] std::vector<Overlay> memory_overlays(const Runtime& runtime, bool in_colour);

}  // namespace heapscope
