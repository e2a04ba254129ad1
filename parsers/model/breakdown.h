// The ways in which a heap can be broken down into bands.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace heapscope {

/// What the bands are. Those up to `Era` are GHC's own, numbered as in the eventlog; the rest come of regrouping.
enum class Breakdown : std::uint8_t {
    Unknown,
    Stack,        // -hc
    Module,       // -hm
    Description,  // -hd
    Type,         // -hy
    Retainer,     // -hr
    Biography,    // -hb
    ClosureType,  // -hT
    InfoTable,    // -hi
    Era,          // -he
    CostCentre,
    Package,
    Source,
    File,
    TwoLevel,  // an object with the kinds that it points to
};

/// As `--by`, the JSON and baseline files spell them.
constexpr std::array<std::string_view, 15> breakdown_names{
    "band",       "stack", "module",      "description", "type",   "retainer", "biography", "closure-type",
    "info-table", "era",   "cost-centre", "package",     "source", "file",     "two-level"};

[[nodiscard]] constexpr std::string_view option_word(Breakdown breakdown) {
    return breakdown_names.at(static_cast<std::size_t>(breakdown));
}
[[nodiscard]] inline std::optional<Breakdown> breakdown_named(std::string_view word) {
    const auto* const found = std::ranges::find(breakdown_names, word);
    return found == breakdown_names.end() ? std::nullopt
                                          : std::optional(static_cast<Breakdown>(found - breakdown_names.begin()));
}

}  // namespace heapscope
