// Tells of threads, and of leaks of threads and of memory outside the heap.
#pragma once

#include "analysis/analysis.h"
#include "analysis/runtime/resources.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Table describe_threads(const Profile& run);

[[nodiscard]] Finding describe_resource_leak(const ResourceLeak& leak, const Analysis& run);

}  // namespace heapscope
