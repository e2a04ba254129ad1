// Reduces a run to the figures that can be compared with another run's.
#pragma once

#include "analysis/leaks/leaks.h"
#include "analysis/pattern.h"

namespace heapscope {

/// A run made ready for comparing: its digest, and what a picture or a budget needs beyond that.
struct ComparedRun {
    Measurements digest;
    Diagnostics diagnostics;
    std::optional<Heap> heap;  // with a band for each stable key, or else the live bytes
    LeakReport leaks;          // of that heap
    std::optional<CallTree> tree;
    std::vector<Marker> markers;
};

/// The tree must be reconciled. A stored baseline gives only its digest.
[[nodiscard]] ComparedRun prepare_run(Profile profile, const Filter& filter = {});

/// Drops the bands and cost centres too small to decide anything, to keep a stored baseline small.
void trim_digest(Measurements& digest);

}  // namespace heapscope
