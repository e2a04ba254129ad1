// The runtime's own readings of memory, as lines for a heap chart.
#pragma once

#include "analysis/runtime/account.h"
#include "parsers/model/runtime.h"
#include "render/chart/heap_chart.h"

namespace heapscope {

/// Over bands the lines are black and grey, so that they are not taken for bands.
[[nodiscard]] std::vector<Overlay> memory_overlays(const Runtime& runtime, bool in_colour);

/// Gives the chart a layer for each part of the memory held.
[[nodiscard]] HeapChart with_memory_account(HeapChart chart, const MemoryHistory& memory, Palette palette);

}  // namespace heapscope
