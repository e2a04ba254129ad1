// The `heap` section of a summary.
#pragma once

#include "analysis/heap/summary.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] std::vector<Fact> heap_facts(const HeapSummary& summary);
[[nodiscard]] Section describe_heap(const HeapSummary& summary);

}  // namespace heapscope
