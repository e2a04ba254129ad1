// Ranks the parts of a rise by how much they help to find its cause.
#pragma once

#include <algorithm>
#include <vector>

#include "parsers/model/name.h"

namespace heapscope {

/// What a byte under this name is worth to someone who looks for its cause. An address gives them nowhere to look, and
/// what the censuses miss not even that.
[[nodiscard]] inline double helpfulness_of(const Name& name) {
    if (name.as<Name::Uncounted>() != nullptr) return 1.0 / 32;
    return name.is_unnamed() ? 1.0 / 8 : 1;
}

/// Moves a part with a helpful name and a fair share of a rise before those that are only larger.
template <class Part, class NameOf>
void put_named_first(std::vector<Part>& largest_first, double Part::* rise, NameOf name_of) {
    if (largest_first.empty() || helpfulness_of(name_of(largest_first.front())) == 1) return;
    const auto best = std::ranges::max_element(
        largest_first, {}, [&](const Part& part) { return part.*rise * helpfulness_of(name_of(part)); });
    std::rotate(largest_first.begin(), best, best + 1);
}

}  // namespace heapscope
