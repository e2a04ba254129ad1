#include "analysis/retainers/retainers.h"

#include <algorithm>
#include <future>

#include "analysis/retainers/causes.h"
#include "analysis/retainers/growth.h"
#include "analysis/retainers/paths.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

/// Gives the holders at these parts what others keep too. That is all that their entries do not dominate.
void add_sharing(std::vector<Holder>& holders, const std::vector<PartId>& heads, const AnalysedSnapshot& analysed,
                 const Accumulations& heap) {
    const Ownership& ownership = analysed.ownership;
    std::vector<std::uint32_t> holder_of_part(analysed.structure.parts.size(), no_id);
    for (std::uint32_t i = 0; i < heads.size(); ++i) {
        for (const PartId part : heap.parts_from(heads[i])) holder_of_part[part] = i;
    }
    const auto holder_of = [&](ObjectId object) {
        return object == no_id ? no_id : holder_of_part[analysed.part_of[object]];
    };
    const auto is_thread = [&](ObjectId object) {
        return (*analysed.structure.kinds)[analysed.graph.kinds[object]].role == Role::Thread;
    };

    std::vector<std::map<PartId, std::size_t>> sharers(holders.size());
    for (const auto [from, to, is_passing] : ownership.other_references) {
        const std::uint32_t holder = holder_of(to);
        if (is_passing || holder == no_id || holder == holder_of(from) || is_thread(to)) continue;
        ++sharers[holder][heap.holder_of(analysed.part_of[from])];
    }
    if (std::ranges::all_of(sharers, [](const auto& each) { return each.empty(); })) return;

    std::vector<bool> is_shared(analysed.graph.size());
    std::size_t index = 0;
    ownership.from_the_roots([&](ObjectId object) {
        const ObjectId keeper = ownership.keeper[object];
        const ObjectId dominator = index < ownership.dominator.size() ? ownership.dominator[index++] : keeper;
        const std::uint32_t holder = holder_of(object);
        if (holder == no_id || sharers[holder].empty() || is_thread(object)) return;
        is_shared[object] = holder_of(dominator) == holder ? is_shared[dominator] : dominator != keeper;
        if (is_shared[object]) holders[holder].shared += analysed.graph.bytes_of(object);
    });
    for (std::size_t i = 0; i < holders.size(); ++i) {
        if (holders[i].shared == 0) continue;
        holders[i].sharer =
            path_to(analysed.structure,
                    std::ranges::max_element(sharers[i], {}, [](const auto& entry) { return entry.second; })->first);
    }
}

/// A thread may have just taken the structure out of its MVar, and the path through that says more.
void prefer_stored_path(Path& path, Path former) {
    const auto is_stored = [](const Path& steps) { return std::ranges::count(steps, Role::Cell, &Step::role) > 0; };
    if (is_stored(path) || !is_stored(former) || former.back().name != path.back().name) return;
    former.back() = path.back();
    path = std::move(former);
}

void add_growth(Holder& holder, const Inventory& changes) {
    holder.growth = bytes_in(changes);
    for (Content& content : holder.contents) {
        const auto change = changes.find(content.name.text());
        if (change == changes.end()) continue;
        content.growth = change->second.bytes;
        content.count_growth = change->second.count;
    }
}

}  // namespace

Holders find_holders(const Snapshot* before, const Snapshot& now, const OwnCode& own, std::size_t top) {
    auto earlier = std::async(
        std::launch::async, [&] { return before != nullptr ? analyse_snapshot(*before, own).structure : Structure{}; });
    const AnalysedSnapshot analysed = analyse_snapshot(now, own);
    const Accumulations heap(analysed.structure);
    Holders found{.total = now.bytes_with_waste(), .objects = now.objects(), .time = now.time};

    const Structure old_structure = earlier.get();
    std::vector<Growth> ranked;
    if (before != nullptr) {
        ranked = growth_since(Accumulations(old_structure), heap);
        std::erase_if(ranked, [](const Growth& growth) { return bytes_in(growth.changes) <= 0; });
        std::ranges::stable_sort(ranked, std::greater{}, [](const Growth& growth) { return bytes_in(growth.changes); });
        found.growth = found.total - before->bytes_with_waste();
        found.earlier_time = before->time;
    } else {
        for (const PartId point : heap.points()) ranked.push_back({point});
    }

    std::vector<PartId> heads;
    for (const Growth& growth : std::span(ranked).first(std::min(top, ranked.size()))) {
        Holder& holder = found.holders.emplace_back(heap.holder_at(growth.part, heap.inventory_of(growth.part)));
        if (before != nullptr) add_growth(holder, growth.changes);
        if (growth.moved_from != no_id) prefer_stored_path(holder.path, path_to(old_structure, growth.moved_from));
        holder.cause = cause_of(holder);
        heads.push_back(growth.part);
    }
    found.scattered = bytes_in(heap.inventory_of(root_part));
    found.others = ranked.size() - heads.size();
    add_sharing(found.holders, heads, analysed, heap);
    return found;
}

std::pair<const Snapshot*, const Snapshot*> choose_snapshots(const Profile& run, bool up_to_the_largest) {
    if (run.snapshots.empty())
        throw Error("{}: this has no snapshot of the heap; heapscope record and heapscope snapshot take them",
                    run.file);
    const auto size = [](const Snapshot& snapshot) { return snapshot.bytes_with_waste(); };
    std::span<const Snapshot> left = run.snapshots;
    if (left.size() > 2 && size(left[0]) > size(left[1])) left = left.subspan(1);
    if (left.size() == 1) return {nullptr, left.data()};
    left = left.subspan(1);
    return {left.data() - 1, up_to_the_largest ? &*std::ranges::max_element(left, {}, size) : &left.back()};
}

}  // namespace heapscope
