// Chooses what the bands of a heap are, and which of them are looked at.
#pragma once

#include <optional>
#include <span>

#include "analysis/pattern.h"
#include "parsers/model/heap.h"

namespace heapscope {

/// Sums the bands by `by`, and the ones that fail the filter into a remainder. A pattern is tried on a band's name, its
/// source and the name of its group. Throws, naming what would work, if the profile cannot give that breakdown.
void select_bands(Heap& heap, std::optional<Breakdown> by, const Filter& filter);

/// A copy with its bands summed by one of those below.
[[nodiscard]] Heap regrouped(const Heap& heap, Breakdown by);

/// The breakdowns other than its own that `select_bands` can give for this heap.
[[nodiscard]] std::vector<Breakdown> possible_groupings(const Heap& heap);

/// The band's name under a breakdown, or nothing if the profile does not say.
[[nodiscard]] std::optional<std::string> group_name(const Band& band, const Heap& heap, Breakdown by);

/// Keeps these bands, in this order, and sums any others into one last band whose `left_out` counts them.
void keep_only(Heap& heap, std::span<const BandId> kept);

/// Sums the bands that a rebuild would not keep apart, and names each sum by its stable key.
void sum_by_stable_key(Heap& heap);

}  // namespace heapscope
