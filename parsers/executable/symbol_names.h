// The Haskell names behind an executable's symbols.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heapscope {

/// Undoes GHC's Z-encoding, in which `zdwgo` stands for `$wgo` and `Z2T` for `(,)`.
[[nodiscard]] std::string z_decoded(std::string_view text);

struct HaskellSymbol {
    std::string unit;
    std::string module;
    std::string name;
};

/// `base_GHCziBase_map_info`, or `Main_go_info` of the unit `main`. Nothing for a symbol of C or of the runtime.
[[nodiscard]] std::optional<HaskellSymbol> parse_symbol(std::string_view symbol);

}  // namespace heapscope
