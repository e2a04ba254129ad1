// What can be read from the text of a band's name. The results are views into that text.
#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "parsers/model/heap.h"

namespace heapscope {

/// `(308)build/main`, as -hc and -hr write it.
struct NumberedName {
    std::optional<std::uint32_t> id;
    std::string_view text;
};
[[nodiscard]] NumberedName split_id(std::string_view name);

/// `containers-0.6:Data.Map.Bin` of -hT, `ghc-prim:GHC.Types::` of ghc-debug, or `<main:Main.go_s2>` of -hd. A part
/// that is not there is empty.
struct QualifiedName {
    std::string_view unit;
    std::string_view module;
    std::string_view name;
};
[[nodiscard]] QualifiedName split_qualified(std::string_view name);

/// A unit's package, without version or hash.
[[nodiscard]] std::string_view package_of(std::string_view unit);

/// The labels of a -hc stack, innermost first. Operators can hold `/` themselves, so this is a good guess.
[[nodiscard]] std::vector<std::string_view> split_stack(std::string_view text);

/// `THUNK_1_0`, `ARR_WORDS` and the like.
[[nodiscard]] bool is_runtime_name(std::string_view name);

/// The address that a -hi band is named by.
[[nodiscard]] std::optional<std::uint64_t> parse_address(std::string_view name);

[[nodiscard]] std::set<std::uint64_t> addresses_in(const Heap& heap);

/// Gives bands that are different but share a name an id, as GHC does for -hc.
void number_namesakes(std::vector<Band>& bands);

/// Files do not always state their breakdown. This takes it from the RTS flags, or else from the shape of the names.
[[nodiscard]] Breakdown infer_breakdown(const std::vector<std::string>& rts_flags, const std::vector<Band>& bands);

}  // namespace heapscope
