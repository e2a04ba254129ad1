// Names that survive a rebuild, by which bands and cost centres are matched between runs.
#pragma once

#include <algorithm>
#include <string>

#include "parsers/model/heap.h"

namespace heapscope {

/// Addresses mean nothing in another build, so all -hi bands that no IPE record names share this key.
constexpr std::string_view unnamed_key = "(unnamed info tables)";

/// An address, or the pool of them.
[[nodiscard]] bool is_unnamed(std::string_view name);

/// An address gives users nowhere to look, so a named part with a fair share of a rise goes before it.
template <class Part, class NameOf>
void put_named_first(std::vector<Part>& largest_first, double Part::* rise, NameOf name_of) {
    const auto named =
        std::ranges::find_if(largest_first, [&](const Part& part) { return !is_unnamed(name_of(part)); });
    if (named != largest_first.end() && (*named).*rise > largest_first.front().*rise / 8)
        std::rotate(largest_first.begin(), named, named + 1);
}

/// Free of ids, addresses, package versions and hashes, compiler uniques and line numbers.
/// Keys are valid UTF-8, so that they survive being stored as JSON.
[[nodiscard]] std::string stable_key(const Band& band, const Heap& heap);

[[nodiscard]] std::string stable_key(const CostCentre& centre);

/// `sat_s2uy` becomes `sat`, and `CAF:lvl18_r4q8` becomes `CAF:lvl`. A name that a person wrote stays as it is.
[[nodiscard]] std::string without_unique(std::string_view name);

/// `src/A.hs` of `src/A.hs:(22,1)-(31,19)`.
[[nodiscard]] std::string_view file_of(std::string_view source);
/// 22 of the same.
[[nodiscard]] std::optional<int> line_of(std::string_view source);
/// `src/A.hs:22` of the same, which is all that a reader or an editor needs.
[[nodiscard]] std::string file_and_line(std::string_view source);

}  // namespace heapscope
