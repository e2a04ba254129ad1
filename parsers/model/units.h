// The quantities and indices that the model is made of.
#pragma once

#include <cstdint>

namespace heapscope {

using Bytes = std::int64_t;  // signed, because a heap can shrink between censuses
using Seconds = double;

// Dense indices of our own, not the numbers that GHC prints.
using BandId = std::uint32_t;
using CentreId = std::uint32_t;
using NodeId = std::uint32_t;

/// The index that refers to nothing.
constexpr std::uint32_t no_id = UINT32_MAX;

/// What a time is measured by.
enum class Clock : std::uint8_t {
    Mutator,   // CPU time outside garbage collection, as in a .hp file
    Wall,      // elapsed time, as in an eventlog
    Sequence,  // none: censuses are only numbered
};

}  // namespace heapscope
