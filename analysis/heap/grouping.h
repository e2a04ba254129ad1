// Chooses what the bands of a heap are, and which of them are looked at.
#pragma once

#include <functional>
#include <span>

#include "analysis/pattern.h"
#include "parsers/model/census_builder.h"

namespace heapscope {

/// Sums the bands by `by`, and the ones that fail the filter into a remainder. A pattern is also tried on the name of a
/// band's group. Throws, naming what would work, if the profile cannot give that breakdown.
void select_bands(Heap& heap, std::optional<Breakdown> by, const Filter& filter);

/// Sums the bands by one of those below.
[[nodiscard]] BandMapping map_by_group(const Heap& heap, Breakdown by);

/// The breakdowns other than its own that `select_bands` can give for this heap.
[[nodiscard]] std::vector<Breakdown> possible_groupings(const Heap& heap);

/// Keeps these bands, in this order, and sums any others into a last one, the remainder.
[[nodiscard]] BandMapping map_to_kept(const Bands& bands, std::span<const BandId> kept);
/// Does that to a heap, or to a copy of it.
void keep_only(Heap& heap, std::span<const BandId> kept);
[[nodiscard]] Heap with_only(const Heap& heap, std::span<const BandId> kept);

/// Sums the bands to which `name_of` gives one name. A sum has the first source that any of them has.
[[nodiscard]] BandMapping map_by_name(const Bands& bands, const std::function<Name(const Name&)>& name_of);

}  // namespace heapscope
