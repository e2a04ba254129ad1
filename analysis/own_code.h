// Tells the user's own code from that of libraries.
#pragma once

#include "analysis/pattern.h"

namespace heapscope {

struct OwnCode {
    /// Those of --own. Without any, a guess is made from the package, or else from the module's name.
    std::vector<std::string> patterns;

    [[nodiscard]] bool made(const Band& band, const Heap& heap) const;
    [[nodiscard]] bool includes(std::string_view unit, std::string_view module, const SourceSpan& source) const;
};

}  // namespace heapscope
