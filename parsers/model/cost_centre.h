// A named place in a program that costs are charged to.
#pragma once

#include <cstdint>
#include <string>

#include "parsers/model/source_span.h"

namespace heapscope {

/// Label and module are not unique: two local functions of one name differ only by source.
struct CostCentre {
    std::string label;
    std::string module;
    SourceSpan source;
    bool is_remainder = false;  // made up, to hold cost that belongs to no shown cost centre

    /// The label as GHC shows it in a stack: a bare `CAF` means nothing without its module.
    [[nodiscard]] std::string name() const { return label == "CAF" && !module.empty() ? module + ".CAF" : label; }
    /// `Module.label`, for where no column gives the module.
    [[nodiscard]] std::string qualified() const {
        return module.empty() || module == label || label.starts_with(module + ".") ? label : module + "." + label;
    }
    /// Text that is equal only for equal cost centres.
    [[nodiscard]] std::string identity() const { return label + '\n' + module + '\n' + source.text(); }

    [[nodiscard]] static CostCentre remainder(std::string label) {
        return {.label = std::move(label), .is_remainder = true};
    }

    /// For an id that the file uses and does not define.
    [[nodiscard]] static CostCentre undefined(std::uint64_t id) {
        return {"(undefined cost centre " + std::to_string(id) + ")"};
    }
};

}  // namespace heapscope
