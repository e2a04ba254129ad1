// Names that survive a rebuild, by which bands and cost centres are matched between runs.
#pragma once

#include <algorithm>

#include "parsers/model/cost_centre.h"
#include "parsers/model/heap.h"

namespace heapscope {

/// Free of numbers, addresses, package versions and hashes, compiler uniques and lines. Addresses mean nothing in
/// another build, so all info tables that no record names share one key.
/// Keys are valid UTF-8, so that they survive being stored as JSON.
[[nodiscard]] Name stable_key(const Name& name);
[[nodiscard]] std::string stable_key(const CostCentre& centre);

/// What a byte under this name is worth to someone who looks for its cause. An address gives them nowhere to look, and
/// what the censuses miss not even that.
[[nodiscard]] inline double helpfulness_of(const Name& name) {
    return name.as<Name::Uncounted>() != nullptr ? 1.0 / 32 : name.is_unnamed() ? 1.0 / 8 : 1;
}

/// Moves a part with a helpful name and a fair share of a rise before those that are only larger.
template <class Part, class NameOf>
void put_named_first(std::vector<Part>& largest_first, double Part::* rise, NameOf name_of) {
    if (largest_first.empty() || helpfulness_of(name_of(largest_first.front())) == 1) return;
    const auto best = std::ranges::max_element(
        largest_first, {}, [&](const Part& part) { return part.*rise * helpfulness_of(name_of(part)); });
    std::rotate(largest_first.begin(), best, best + 1);
}

/// Whether GHC made this name up, as it does `lvl8` and `main11`, and gave it no place in the source.
[[nodiscard]] bool is_floated_out(const CostCentre& centre);

}  // namespace heapscope
