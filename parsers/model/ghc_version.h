// A version of GHC, as far as its runtime differs by it.
#pragma once

#include <charconv>
#include <compare>
#include <string_view>

#include "parsers/strings.h"

namespace heapscope {

struct GhcVersion {
    int major = 0;
    int minor = 0;

    /// From text such as `9.6.6`.
    [[nodiscard]] static GhcVersion parse(std::string_view text) {
        GhcVersion version;
        for (int* const part : {&version.major, &version.minor}) {
            const std::string_view digits = take_until(text, '.');
            std::from_chars(digits.data(), digits.data() + digits.size(), *part);
        }
        return version;
    }
    auto operator<=>(const GhcVersion&) const = default;
};

}  // namespace heapscope
