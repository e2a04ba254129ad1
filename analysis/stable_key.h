// Names that survive a rebuild, by which bands and cost centres are matched between runs.
#pragma once

#include <algorithm>

#include "parsers/model/heap.h"

namespace heapscope {

/// Free of numbers, addresses, package versions and hashes, compiler uniques and lines. Addresses mean nothing in
/// another build, so all info tables that no record names share one key.
/// Keys are valid UTF-8, so that they survive being stored as JSON.
[[nodiscard]] Name stable_key(const Name& name);
[[nodiscard]] std::string stable_key(const CostCentre& centre);

/// An address gives users nowhere to look, so a named part with a fair share of a rise goes before it.
template <class Part, class NameOf>
void put_named_first(std::vector<Part>& largest_first, double Part::* rise, NameOf name_of) {
    const auto named =
        std::ranges::find_if(largest_first, [&](const Part& part) { return !name_of(part).is_unnamed(); });
    if (named != largest_first.end() && (*named).*rise > largest_first.front().*rise / 8)
        std::rotate(largest_first.begin(), named, named + 1);
}

}  // namespace heapscope
