// Names that survive a rebuild, by which bands and cost centres are matched between runs.
#pragma once

#include <string>

#include "parsers/model/heap.h"

namespace heapscope {

/// Addresses mean nothing in another build, so all -hi bands that no IPE record names share this key.
constexpr std::string_view unnamed_key = "(unnamed info tables)";

/// Free of ids, addresses, package versions and hashes, compiler uniques and line numbers.
[[nodiscard]] std::string stable_key(const Band& band, const Heap& heap);

/// `sat_s2uy` becomes `sat`, and `CAF:lvl18_r4q8` becomes `CAF:lvl`. A name that a person wrote stays as it is.
[[nodiscard]] std::string without_unique(std::string_view name);

/// `src/A.hs` of `src/A.hs:(22,1)-(31,19)`.
[[nodiscard]] std::string_view file_of(std::string_view source);
/// 22 of the same.
[[nodiscard]] std::optional<int> line_of(std::string_view source);
/// `src/A.hs:22` of the same, which is all that a reader or an editor needs.
[[nodiscard]] std::string file_and_line(std::string_view source);

}  // namespace heapscope
