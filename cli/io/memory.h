// Sets the allocator up for a short run that touches tens of megabytes once.
#pragma once

namespace heapscope {

/// Asks for huge pages where the system has them: page faults are otherwise a fifth of the time of a large chart.
void prefer_huge_pages();

}  // namespace heapscope
