// The `heap` section of a summary.
#pragma once

#include "analysis/analysis.h"
#include "analysis/heap/summary.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] std::vector<Fact> heap_facts(const Analysis& run, const HeapSummary& summary);
[[nodiscard]] Section describe_heap(const Analysis& run, HeapSummary summary);

/// Says how much the censuses miss, and what that is likely to be.
[[nodiscard]] std::string uncounted_note(const Analysis& run);

}  // namespace heapscope
