// A heap as the changes in each band's size, which is exact and far smaller, since most bands seldom change.
#pragma once

#include <span>

#include "analysis/heap/figures.h"

namespace heapscope {

struct SizeChange {
    std::uint32_t census = 0;  // among those that are kept
    Bytes by = 0;
};

struct BandDeltas {
    std::vector<BandId> bands;
    std::vector<std::size_t> censuses;
    std::vector<std::vector<SizeChange>> changes;  // for each of the bands, from a size of 0
};

/// Of `bands`, which are ranked. To keep within so many changes it gives up the last bands or thins the censuses,
/// whichever there are more of.
[[nodiscard]] BandDeltas band_deltas_of(const Heap& heap, std::vector<BandId> bands, std::size_t most_changes);

}  // namespace heapscope
