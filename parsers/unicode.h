// Makes a profile's bytes into text that is safe to show.
#pragma once

#include <string>
#include <string_view>

namespace heapscope {

/// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);

/// Valid UTF-8 on one line: blanks become spaces, and whatever could steer a terminal or reorder text, or that XML and
/// PDF refuse, becomes U+FFFD.
[[nodiscard]] std::string printable(std::string_view bytes);

/// How many columns of a terminal printable text takes.
[[nodiscard]] std::size_t columns_of(std::string_view text);

}  // namespace heapscope
