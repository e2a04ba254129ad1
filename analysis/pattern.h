// The patterns that users pick bands and cost centres with.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/model/heap.h"

namespace heapscope {

/// A pattern matches anywhere in a name. `*` is any run of characters, a first `^` and a last `$` pin it to the ends,
/// and all else is literal, because Haskell names are full of what regular expressions would need escaped.
/// The `…` of a shortened name counts as `*`.
[[nodiscard]] bool matches_pattern(std::string_view pattern, std::string_view name);

struct Filter {
    std::vector<std::string> include;  // empty includes everything
    std::vector<std::string> exclude;

    [[nodiscard]] bool empty() const { return include.empty() && exclude.empty(); }
    /// Whether a thing that goes by any of these names passes.
    [[nodiscard]] bool passes(std::initializer_list<std::string_view> names) const;
};

/// These try every form in which some command prints the name, and the source.
[[nodiscard]] bool passes(const Filter& filter, const CostCentre& centre);
[[nodiscard]] bool passes(const Filter& filter, const Band& band, std::string_view group = "");

}  // namespace heapscope
