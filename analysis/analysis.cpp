#include "analysis/analysis.h"

#include <mutex>

#include "analysis/heap/live.h"
#include "analysis/join/join.h"
#include "analysis/retainers/retainers.h"
#include "analysis/shortage.h"
#include "analysis/stable_key.h"
#include "analysis/tree/filter.h"

namespace heapscope {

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

struct Analysis::Parts {
    Profile profile;
    Selection selection;
    HeapFigures heap_figures;
    std::vector<Bytes> uncounted;
    std::vector<Overhead> overheads;
    Cost stated_cost;
    Lazy<RuntimeFigures> runtime_figures;
    Lazy<MemoryHistory> memory;
    Lazy<CallTree> filtered_tree;
    Lazy<std::optional<Heap>> live_heap;
    Lazy<HeapFigures> live_figures;
    Lazy<LeakReport> leaks;
    std::array<Lazy<Holders>, 5> holders;  // by SnapshotChoice
    Lazy<std::shared_ptr<const Measurements>> measurements;
};

Analysis::Analysis(std::vector<Profile> files, Selection selection) {
    auto parts = std::make_shared<Parts>();
    Profile& profile = parts->profile = join_run(std::move(files));
    parts->selection = std::move(selection);
    apply_selection(profile, parts->selection);
    if (profile.heap) parts->heap_figures = measure(*profile.heap);
    parts->uncounted = uncounted_bytes(profile);
    if (profile.tree) {
        parts->stated_cost = profile.tree->total;
        if (!parts->selection.keep_overheads) parts->overheads = set_aside_overheads(*profile.tree);
    }
    if (const std::string shortage = shortage_of(profile, parts->heap_figures); !shortage.empty())
        profile.diagnostics.note(profile.file + ": " + shortage);
    parts_ = std::move(parts);
}

const Profile& Analysis::profile() const { return parts_->profile; }
const Selection& Analysis::selection() const { return parts_->selection; }
const HeapFigures& Analysis::heap_figures() const { return parts_->heap_figures; }
const std::vector<Overhead>& Analysis::overheads() const { return parts_->overheads; }
const Cost& Analysis::stated_cost() const { return parts_->stated_cost; }

const RuntimeFigures& Analysis::runtime_figures() const {
    return parts_->runtime_figures.get(
        [&run = profile()] { return run.runtime ? measure(*run.runtime) : RuntimeFigures{}; });
}

const MemoryHistory& Analysis::memory() const {
    return parts_->memory.get([this] {
        const auto peak = least_live_peak(profile(), heap_figures().peak, runtime_figures().totals.max_live);
        return account_for_memory(profile(), runtime_figures(), uncounted(),
                                  peak ? std::llround(*peak) - heap_figures().peak : 0);
    });
}

const CallTree& Analysis::stacks() const {
    if (selection().filter.empty()) return *profile().tree;
    return parts_->filtered_tree.get([this] {
        CallTree tree = *profile().tree;
        filter_stacks(tree, selection().filter);
        return tree;
    });
}

const std::vector<Bytes>& Analysis::uncounted() const { return parts_->uncounted; }

const Heap* Analysis::live_heap() const {
    const Profile& run = profile();
    if (run.heap && uncounted().empty()) return &*run.heap;
    const std::optional<Heap>& heap = parts_->live_heap.get(
        [&] { return run.heap ? with_uncounted(*run.heap, uncounted(), selection().filter) : live_bytes_of(run); });
    return heap ? &*heap : nullptr;
}

bool Analysis::censuses_miss_much() const {
    return !uncounted().empty() &&
           is_much_beyond(static_cast<double>(std::ranges::max(uncounted())), static_cast<double>(heap_figures().peak));
}

std::optional<double> Analysis::live_peak() const {
    const auto peak = least_live_peak(profile(), heap_figures().peak, runtime_figures().totals.max_live);
    return peak ? std::optional(std::max(*peak, static_cast<double>(live_figures().peak))) : std::nullopt;
}

const HeapFigures& Analysis::live_figures() const {
    if (live_heap() == nullptr || (profile().heap && uncounted().empty())) return heap_figures();
    return parts_->live_figures.get([this] { return measure(*live_heap()); });
}

const LeakReport& Analysis::leaks() const {
    return parts_->leaks.get([this] {
        const Heap* const heap = live_heap();
        return heap != nullptr
                   ? find_leaks(*heap, live_figures(), {selection().own_modules}, allocated_up_to(*heap, profile()))
                   : LeakReport{};
    });
}

const Holders& Analysis::holders_in(SnapshotChoice choice) const {
    using enum SnapshotChoice;
    constexpr std::size_t most_holders = 300;
    const std::vector<Snapshot>& snapshots = profile().snapshots;
    auto chosen = choose_snapshots(profile(), choice == GrowthToLargest || choice == SizeOfLargest);
    if (choice >= SizeOfFirst) chosen = {nullptr, choice == SizeOfFirst ? &snapshots.front() : chosen.second};
    // Choices that come to the same snapshots share one result, since each takes a walk of the whole graph.
    if (chosen.second == &snapshots.back()) choice = chosen.first != nullptr ? GrowthToLast : SizeOfLast;
    return parts_->holders.at(static_cast<std::size_t>(choice)).get([&] {
        return find_holders(chosen.first, *chosen.second, {selection().own_modules}, most_holders);
    });
}

std::vector<const Holder*> Analysis::holders_of_leak(const Leak& leak) const {
    if (profile().snapshots.empty()) return {};
    return holders_for(leak, *live_heap(), std::bind_front(&Analysis::holders_in, this));
}

std::vector<const Holder*> Analysis::holders_of_key(const Name& key, double least_share) const {
    if (profile().snapshots.empty() || !profile().heap) return {};
    const Heap& heap = *profile().heap;
    const auto size = [&](BandId id) { return heap_figures().bands[id].late_mean; };
    for (const BandId id : rank_bands(heap, size)) {
        if (size(id) > 0 && stable_key(heap.bands[id].name).text() == key.text())
            return holders_of_band(id, least_share * size(id), heap, std::bind_front(&Analysis::holders_in, this));
    }
    return {};
}

Holders Analysis::holders_by_growth(std::size_t top) const {
    const auto [before, now] = choose_snapshots(profile(), true);
    return find_holders(before, *now, {selection().own_modules}, top);
}

Holders Analysis::holders_by_size(std::size_t top) const {
    return find_holders(nullptr, *choose_snapshots(profile(), true).second, {selection().own_modules}, top);
}

Holders Analysis::holders_matching(const std::vector<std::string>& patterns, std::size_t top) const {
    return find_holders_of(patterns, *choose_snapshots(profile(), true).second, {selection().own_modules}, top);
}

const std::shared_ptr<const Measurements>& Analysis::measurements() const {
    return parts_->measurements.get([this] { return std::make_shared<const Measurements>(measurements_of(*this)); });
}

}  // namespace heapscope
