// Sizes, times and shares as people type them.
#pragma once

#include <optional>
#include <string_view>

#include "parsers/model/units.h"

namespace heapscope {

/// `4096`, `200MB` (powers of 1000), `1.5 GiB` or `64M` (powers of 1024, as in GHC's own flags).
[[nodiscard]] std::optional<Bytes> parse_bytes(std::string_view text);
/// `1.5`, `1.5s`, `300ms`, `20us`, `2min`, `1h`, `3d`.
[[nodiscard]] std::optional<Seconds> parse_seconds(std::string_view text);
/// `10%`, as the fraction 0.1.
[[nodiscard]] std::optional<double> parse_share(std::string_view text);

}  // namespace heapscope
