// Walks a copy of the heap from its roots, as the collector would.
#pragma once

#include "capture/heap/graph_builder.h"

namespace heapscope {

/// It writes in the copy, which can be walked only once. Throws if anything is not as expected.
[[nodiscard]] HeapWalk walk_heap(Target& target, const MemoryCopy& memory, const RuntimeState& runtime);

}  // namespace heapscope
