// A named place in a program that costs are charged to.
#pragma once

#include <string>

namespace heapscope {

/// Label and module are not unique: two local functions of one name differ only by source.
struct CostCentre {
    std::string label;
    std::string module;
    std::string source;

    /// The label as GHC shows it in a stack: a bare `CAF` means nothing without its module.
    [[nodiscard]] std::string name() const { return label == "CAF" && !module.empty() ? module + ".CAF" : label; }
    /// False for `<built-in>`, `<entire-module>` and `<no location info>`.
    [[nodiscard]] bool has_source() const { return !source.empty() && source.front() != '<'; }
};

}  // namespace heapscope
