// Gives each leak the holders whose growth explains it.
#pragma once

#include <functional>

#include "analysis/leaks/leaks.h"
#include "analysis/retainers/holder.h"

namespace heapscope {

/// Which snapshots of a run to look at.
enum class SnapshotChoice : std::uint8_t { GrowthToLast, GrowthToLargest, SizeOfFirst, SizeOfLast, SizeOfLargest };

using HoldersSource = std::function<const Holders&(SnapshotChoice)>;

/// First the holder of its leading band, and then up to three more, since bands that grow in step can have several.
/// None if the snapshots do not show it.
[[nodiscard]] std::vector<const Holder*> holders_for(const Leak& leak, const Heap& heap, const HoldersSource& holders);

/// Those that each keep more than `least_bytes` of a band, the one with most first. They are from the last
/// snapshot, or from an earlier one if the program had let go of the band by then.
[[nodiscard]] std::vector<const Holder*> holders_of_band(BandId band, double least_bytes, const Heap& heap,
                                                         const HoldersSource& holders);

}  // namespace heapscope
