// Reads heapscope.toml, and the same values from flags.
#pragma once

#include "analysis/compare/suite.h"
#include "parsers/input/input.h"

namespace heapscope {

struct Configuration {
    Policy policy;
    std::vector<Scenario> scenarios;
};

/// An unknown key or a bad value is an error that gives its line.
[[nodiscard]] Configuration read_config(Input input);

/// Sets the part of `budget` that `text` gives: an amount, or a percentage of growth. Throws if it is neither.
void set_budget(Budget& budget, std::string_view text, Dimension dimension = Dimension::Size);

}  // namespace heapscope
