// The way into the analysis: a run and a selection go in, and every figure of that run comes out.
#pragma once

#include <memory>

#include "analysis/compare/measurements.h"
#include "analysis/heap/figures.h"
#include "analysis/leaks/leaks.h"
#include "analysis/runtime.h"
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

    /// What was set aside from the tree, and the tree's total before that.
    [[nodiscard]] const std::vector<Overhead>& overheads() const;
    [[nodiscard]] const Cost& stated_cost() const;
    /// The tree with the filter applied to whole stacks. The profile must have a tree.
    [[nodiscard]] const CallTree& stacks() const;

    /// What leaks are looked for in: the censuses, or else the runtime's live bytes. Null if there is neither.
    [[nodiscard]] const Heap* live_heap() const;
    [[nodiscard]] const HeapFigures& live_figures() const;
    [[nodiscard]] const LeakReport& leaks() const;

    /// What a comparison needs of this run, and what a baseline stores.
    [[nodiscard]] const std::shared_ptr<const Measurements>& measurements() const;

private:
    struct Parts;
    std::shared_ptr<const Parts> parts_;
};

}  // namespace heapscope
