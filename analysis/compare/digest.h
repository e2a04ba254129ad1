// Reduces a run to the figures that can be compared with another run's.
#pragma once

#include <set>
#include <span>

#include "analysis/leaks/leaks.h"
#include "analysis/pattern.h"

namespace heapscope {

/// A run made ready for comparing: its digest, and what a picture or a budget needs beyond that.
struct ComparedRun {
    Digest digest;
    Diagnostics diagnostics;
    std::optional<Heap> heap;  // with a band for each stable key, or else the live bytes
    LeakReport leaks;          // of that heap
    std::optional<CallTree> tree;
    std::vector<Marker> markers;
};

/// The tree must be settled. A stored baseline gives only its digest.
[[nodiscard]] ComparedRun prepare_run(Profile profile, const Filter& filter = {});

/// Drops the bands and cost centres too small to decide anything, to keep a stored baseline small.
void trim_digest(Digest& digest);

/// The RTS flags but for those that only say how often to sample or where to write.
[[nodiscard]] std::set<std::string> telling_flags(const Run& run);

/// Makes the runs' keys alike where one has whole stacks and another has them cut by -L. Throws if their breakdowns
/// differ, and returns warnings about other differences that can move the figures.
[[nodiscard]] std::vector<std::string> align_runs(ComparedRun& now, std::span<ComparedRun> before);

}  // namespace heapscope
