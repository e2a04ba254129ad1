// Snapshots as censuses with counts.
#pragma once

#include <span>

#include "parsers/model/profile.h"

namespace heapscope {

/// With a census for each snapshot. Its bands are those that `by` can be had from: closure types as under +RTS -hT,
/// two levels of those, or else info tables.
[[nodiscard]] Heap heap_of_snapshots(std::span<const Snapshot> snapshots, std::optional<Breakdown> by);

struct RisingCount {
    Name name;
    std::vector<double> counts;
};

/// The kinds that each snapshot has more of than the one before, however small they are. Most growth first. It takes
/// three snapshots.
[[nodiscard]] std::vector<RisingCount> rising_counts(std::span<const Snapshot> snapshots);

}  // namespace heapscope
