// The way into reading a running program's heap.
#pragma once

#include <optional>

#include "capture/heap/graph_builder.h"

namespace heapscope {

struct Capture {
    HeapWalk walk;
    Seconds pause = 0;  // for which the program stood still
};

/// Pauses the program only to copy its heap. Nothing if it was not idle and did not collect within `patience`.
[[nodiscard]] std::optional<Capture> take_snapshot(Target& target, Seconds patience);

/// The clock that a process's start is given by.
[[nodiscard]] Seconds since_boot();

}  // namespace heapscope
