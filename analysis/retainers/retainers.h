// The way into snapshots: what keeps their memory alive.
#pragma once

#include "analysis/own_code.h"
#include "analysis/retainers/holder.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// By their growth since `before`, or by size if that is null. At most `top` are listed.
[[nodiscard]] Holders find_holders(const Snapshot* before, const Snapshot& now, const OwnCode& own, std::size_t top);

/// All the main holders of the objects whose name or source matches, each with those objects and what they keep.
[[nodiscard]] Holders find_holders_of(const std::vector<std::string>& patterns, const Snapshot& snapshot,
                                      const OwnCode& own, std::size_t top);

/// The two to compare: from the first to the last, or to the largest. A peak at the start
/// is set-up, and is passed over. The first is null if there is no earlier one. Throws if the run has none.
[[nodiscard]] std::pair<const Snapshot*, const Snapshot*> choose_snapshots(const Profile& run, bool up_to_the_largest);

}  // namespace heapscope
