// The .aux file, in which hp2ps keeps a chart's ranges, order and shades for a later run with -p.
#pragma once

#include <map>
#include <string>

#include "parsers/input/input.h"

namespace heapscope {

struct AuxFile {
    double x_range = 0;
    double y_range = 0;
    std::map<std::string, std::uint64_t, std::less<>> order;  // from 1 at the bottom
    std::map<std::string, double, std::less<>> shades;
};

[[nodiscard]] AuxFile read_aux_file(Input input);

}  // namespace heapscope
