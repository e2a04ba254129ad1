#include "analysis/analysis.h"

#include <mutex>

#include "analysis/join/join.h"
#include "analysis/shortage.h"
#include "analysis/tree/filter.h"

namespace heapscope {
namespace {

template <class Value>
class Lazy {
public:
    template <class Make>
    const Value& get(Make make) const {
        const std::scoped_lock lock(mutex_);
        if (!value_) value_.emplace(make());
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<Value> value_;
};

}  // namespace

struct Analysis::Parts {
    Profile profile;
    Selection selection;
    HeapFigures heap_figures;
    std::vector<Overhead> overheads;
    Cost stated_cost;
    Lazy<RuntimeFigures> runtime_figures;
    Lazy<CallTree> filtered_tree;
    Lazy<std::optional<Heap>> live_heap;
    Lazy<HeapFigures> live_figures;
    Lazy<LeakReport> leaks;
    Lazy<std::shared_ptr<const Measurements>> measurements;
};

Analysis::Analysis(std::vector<Profile> files, Selection selection) {
    auto parts = std::make_shared<Parts>();
    Profile& profile = parts->profile = join_run(std::move(files));
    parts->selection = std::move(selection);
    apply_selection(profile, parts->selection);
    if (profile.heap) parts->heap_figures = measure(*profile.heap);
    if (profile.tree) {
        parts->stated_cost = profile.tree->total;
        if (!parts->selection.keep_overheads) parts->overheads = set_aside_overheads(*profile.tree);
    }
    if (const std::string shortage = shortage_of(profile, parts->heap_figures); !shortage.empty())
        profile.diagnostics.warnings.push_back(profile.file + ": " + shortage);
    parts_ = std::move(parts);
}

const Profile& Analysis::profile() const { return parts_->profile; }
const Selection& Analysis::selection() const { return parts_->selection; }
const HeapFigures& Analysis::heap_figures() const { return parts_->heap_figures; }
const std::vector<Overhead>& Analysis::overheads() const { return parts_->overheads; }
const Cost& Analysis::stated_cost() const { return parts_->stated_cost; }

const RuntimeFigures& Analysis::runtime_figures() const {
    return parts_->runtime_figures.get(
        [&run = profile()] { return run.runtime ? measure(*run.runtime, run.has_censuses()) : RuntimeFigures{}; });
}

const CallTree& Analysis::stacks() const {
    if (selection().filter.empty()) return *profile().tree;
    return parts_->filtered_tree.get([this] {
        CallTree tree = *profile().tree;
        filter_stacks(tree, selection().filter);
        return tree;
    });
}

const Heap* Analysis::live_heap() const {
    const std::optional<Heap>& heap =
        profile().heap ? profile().heap : parts_->live_heap.get([this] { return live_bytes_of(profile()); });
    return heap ? &*heap : nullptr;
}

const HeapFigures& Analysis::live_figures() const {
    if (profile().heap || live_heap() == nullptr) return heap_figures();
    return parts_->live_figures.get([this] { return measure(*live_heap()); });
}

const LeakReport& Analysis::leaks() const {
    return parts_->leaks.get(
        [this] { return live_heap() != nullptr ? find_leaks(*live_heap(), live_figures()) : LeakReport{}; });
}

const std::shared_ptr<const Measurements>& Analysis::measurements() const {
    return parts_->measurements.get([this] { return std::make_shared<const Measurements>(measurements_of(*this)); });
}

}  // namespace heapscope
