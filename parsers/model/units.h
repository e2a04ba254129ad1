// The quantities that the model is made of.
#pragma once

#include <cstdint>

namespace heapscope {

using Bytes = std::int64_t;  // signed, because a heap can shrink between censuses
using Seconds = double;

/// What a time is measured by.
enum class Clock : std::uint8_t {
    Mutator,   // CPU time outside garbage collection, as in a .hp file
    Wall,      // elapsed time, as in an eventlog
    Sequence,  // none: censuses are only numbered
};

}  // namespace heapscope
