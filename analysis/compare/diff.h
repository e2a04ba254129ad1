// Everything that changed between two runs.
#pragma once

#include "analysis/compare/change.h"
#include "analysis/compare/digest.h"
#include "analysis/heap/layers.h"
#include "analysis/tree/frames.h"

namespace heapscope {

template <class Entry>
struct EntryChange {
    std::string key;
    std::optional<Entry> before;  // nothing if it is new
    std::optional<Entry> now;     // nothing if it has vanished
};

struct Diff {
    std::vector<Change> totals;
    std::vector<Change> notable;  // those beyond the noise, the most telling first
    // Those that changed at all, the largest change first.
    std::vector<EntryChange<BandMeasurements>> bands;
    std::vector<EntryChange<CentreMeasurements>> centres;
};

/// Throws if the two measure nothing in common.
[[nodiscard]] Diff diff_runs(const Measurements& before, const Measurements& now);

/// The same layers in the same order for both heaps, whose bands are named by stable key.
[[nodiscard]] std::pair<Layers, Layers> shared_layers(Heap before, Heap now, std::size_t top);

/// Both runs' stacks in one tree. A stack is as wide as its cost in the run where that is larger.
struct TreeDiff {
    CallTree tree;
    std::vector<Frame> frames;
    std::vector<double> changes;  // of each frame's total, in bytes, seconds or entries
};
[[nodiscard]] TreeDiff diff_trees(const CallTree& before, const CallTree& now, Metric metric, Pruning pruning);

}  // namespace heapscope
