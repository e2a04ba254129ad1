// hp2ps's own arithmetic, kept as it is so that existing scripts get the bands and figures they know.
#pragma once

#include "analysis/heap/layers.h"
#include "hp2ps/arguments.h"
#include "hp2ps/aux_file.h"

namespace heapscope {

struct Hp2psPlan {
    Layers layers;  // without the trace elements; a remainder is hp2ps's OTHER
    Seconds x_start = 0;
    Seconds x_range = 1;
    double y_range = 1;
    double byte_seconds = 0;  // with the ramps from and to the empty samples
};

[[nodiscard]] Hp2psPlan plan_hp2ps(Heap heap, const Hp2psArguments& arguments, const std::optional<AuxFile>& previous);

}  // namespace heapscope
