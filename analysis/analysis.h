// The way into the analysis: a run and a selection go in, and every figure of that run comes out.
#pragma once

#include <memory>

#include "analysis/compare/measurements.h"
#include "analysis/heap/figures.h"
#include "analysis/leaks/leaks.h"
#include "analysis/retainers/leak_holders.h"
#include "analysis/runtime/advice.h"
#include "analysis/runtime/figures.h"
#include "analysis/selection.h"
#include "analysis/tree/overheads.h"

namespace heapscope {

/// Immutable, and cheap to copy. The costlier parts are worked out when they are first asked for, and only once.
class Analysis {
public:
    /// Joins the files of one run and applies the selection. Throws if either cannot be done.
    Analysis(std::vector<Profile> files, Selection selection);

    /// What is selected of the run. Its tree adds up to its total, and holds the program's own costs.
    [[nodiscard]] const Profile& profile() const;
    [[nodiscard]] const Selection& selection() const;

    /// Each is all zeros if the profile lacks that part.
    [[nodiscard]] const HeapFigures& heap_figures() const;
    [[nodiscard]] const RuntimeFigures& runtime_figures() const;

    [[nodiscard]] const MemoryHistory& memory() const;
    [[nodiscard]] std::vector<Advice> advice() const { return advise(profile(), runtime_figures(), memory()); }

    /// What was set aside from the tree, and the tree's total before that.
    [[nodiscard]] const std::vector<Overhead>& overheads() const;
    [[nodiscard]] const Cost& stated_cost() const;
    /// The tree with the filter applied to whole stacks. The profile must have a tree.
    [[nodiscard]] const CallTree& stacks() const;

    /// All that is known of the live data over time: the censuses, with a band for what the runtime's live bytes show
    /// that they miss; or else those live bytes alone. Null if there is neither.
    [[nodiscard]] const Heap* live_heap() const;
    [[nodiscard]] const HeapFigures& live_figures() const;
    [[nodiscard]] const LeakReport& leaks() const;
    /// What keeps a leak's objects alive. None if the run has no snapshots, or they do not show it.
    [[nodiscard]] std::vector<const Holder*> holders_of_leak(const Leak& leak) const;
    /// What keeps more than this share of the band with this stable key, largest first.
    [[nodiscard]] std::vector<const Holder*> holders_of_key(const Name& key, double least_share) const;
    /// These look at the run's largest snapshot, and throw if it has none. Without an earlier one, the first goes by
    /// size.
    [[nodiscard]] Holders holders_by_growth(std::size_t top) const;
    [[nodiscard]] Holders holders_by_size(std::size_t top = SIZE_MAX) const;
    /// The first 300, worked out only once.
    [[nodiscard]] const Holders& holders_in(SnapshotChoice choice) const;
    [[nodiscard]] Holders holders_matching(const std::vector<std::string>& patterns, std::size_t top) const;

    /// Whether the censuses miss so much that a chart of them alone would mislead.
    [[nodiscard]] bool censuses_miss_much() const;
    /// The heap to draw, which has a band for what the censuses miss only in that case. The profile must have a heap.
    [[nodiscard]] const Heap& drawn_heap() const { return censuses_miss_much() ? *live_heap() : *profile().heap; }
    [[nodiscard]] const HeapFigures& drawn_figures() const {
        return censuses_miss_much() ? live_figures() : heap_figures();
    }
    /// The peak with what the censuses miss, also between them. Nothing if the run's live bytes are not known.
    [[nodiscard]] std::optional<double> live_peak() const;
    /// What the live bytes show beyond each census. Empty if they are not known over time.
    [[nodiscard]] const std::vector<Bytes>& uncounted() const;

    /// What a comparison needs of this run, and what a baseline stores.
    [[nodiscard]] const std::shared_ptr<const Measurements>& measurements() const;

private:
    struct Parts;
    std::shared_ptr<const Parts> parts_;
};

}  // namespace heapscope
