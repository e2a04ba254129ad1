#include "analysis/retainers/retainers.h"

#include <algorithm>

#include "analysis/pattern.h"
#include "analysis/retainers/accumulations.h"
#include "analysis/retainers/causes.h"
#include "parsers/large_vector.h"

namespace heapscope {
namespace {

/// A holder must reach this share of the objects to be a main one.
constexpr double least_share_of_matches = 0.02;

class MatchFinder {
public:
    MatchFinder(const AnalysedSnapshot& analysed, const std::vector<std::string>& patterns)
        : analysed_(analysed), heap_(analysed.structure) {
        const Filter filter{patterns};
        for (const KindId id : analysed.structure.kinds->ids()) {
            const ObjectKind& kind = (*analysed.structure.kinds)[id];
            const KindInfo& info = analysed.structure.infos[id];
            is_wanted_.push_back(kind.is_in_heap() && kind.role != Role::Frame &&
                                 filter.passes({kind.band, info.name.text(), info.word, kind.table.source.text()}));
        }
    }

    /// With how many of the objects each reaches, most first. An object that is reached twice counts twice.
    [[nodiscard]] std::vector<std::pair<PartId, std::int64_t>> candidates() const {
        std::vector<std::uint32_t> below = large_vector<std::uint32_t>(analysed_.graph.size());
        std::map<PartId, std::int64_t> reached;
        analysed_.ownership.towards_the_roots([&](ObjectId object) {
            if (is_wanted(object)) {
                ++below[object];
                ++reached[holder_of(object)];
            }
            if (keeper_of(object) != no_id) below[keeper_of(object)] += below[object];
        });
        for (const Reference& reference : analysed_.ownership.other_references) {
            if (leads_inside(reference) && below[reference.to] > 0)
                reached[holder_of(reference.from)] += below[reference.to];
        }
        std::vector<std::pair<PartId, std::int64_t>> ranked(reached.begin(), reached.end());
        std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.second; });
        return ranked;
    }

    [[nodiscard]] Holder holder_at(PartId part) const {
        enum State : std::uint8_t { Elsewhere, Reached, Kept };
        std::vector<State> states = large_vector(analysed_.graph.size(), Elsewhere);
        for (const Reference& reference : analysed_.ownership.other_references) {
            if (holder_of(reference.from) == part && leads_inside(reference)) states[reference.to] = Reached;
        }
        std::vector<Amount> by_kind(is_wanted_.size());
        std::int64_t matches = 0;
        analysed_.ownership.from_the_roots([&](ObjectId object) {
            State& state = states[object];
            const ObjectId keeper = keeper_of(object);
            const State above = keeper != no_id ? states[keeper] : Elsewhere;
            if (above == Kept || (above == Reached && holder_of(keeper) == holder_of(object))) state = above;
            if (state == Elsewhere && holder_of(object) == part) state = Reached;
            if (state != Elsewhere && is_wanted(object)) {
                state = Kept;
                ++matches;
            }
            if (state == Kept) by_kind[analysed_.graph.kinds[object]] += {1, analysed_.graph.bytes_of(object)};
        });
        Inventory inventory;
        for (const KindId kind : analysed_.structure.kinds->ids()) {
            if ((*analysed_.structure.kinds)[kind].role == Role::Frame) by_kind[kind].count = 0;
            if (by_kind[kind].bytes > 0) inventory[analysed_.structure.infos[kind].name.text()] += by_kind[kind];
        }
        Holder holder = heap_.holder_at(part, inventory);
        holder.matches = matches;
        holder.cause = cause_of(holder);
        return holder;
    }

    [[nodiscard]] Amount all_matches() const {
        Amount sum;
        for (const KindId id : analysed_.structure.kinds->ids()) {
            const ObjectKind& kind = (*analysed_.structure.kinds)[id];
            if (is_wanted_[id]) sum += {kind.objects.count, kind.bytes};
        }
        return sum;
    }

private:
    [[nodiscard]] bool is_wanted(ObjectId object) const { return is_wanted_[analysed_.graph.kinds[object]]; }
    [[nodiscard]] ObjectId keeper_of(ObjectId object) const { return analysed_.ownership.keeper[object]; }

    [[nodiscard]] PartId holder_of(ObjectId object) const { return heap_.holder_of(analysed_.part_of[object]); }

    /// A second way to a record far above the objects is not another holder of them.
    [[nodiscard]] bool leads_inside(const Reference& reference) const {
        return holder_of(reference.from) != holder_of(reference.to) &&
               (is_wanted(reference.to) || heap_.point_of(analysed_.part_of[reference.to]) != root_part);
    }

    const AnalysedSnapshot& analysed_;
    const Accumulations heap_;
    std::vector<bool> is_wanted_;  // by kind
};

}  // namespace

Holders find_holders_of(const std::vector<std::string>& patterns, const Snapshot& snapshot, const OwnCode& own,
                        std::size_t top) {
    const AnalysedSnapshot analysed = analyse_snapshot(snapshot, own);
    const MatchFinder finder(analysed, patterns);
    const auto [count, bytes] = finder.all_matches();
    Holders found{.total = bytes, .objects = count, .time = snapshot.time};
    for (const auto& [part, reached] : finder.candidates()) {
        const bool is_main = found.holders.empty() ||
                             static_cast<double>(reached) >= least_share_of_matches * static_cast<double>(count);
        if (is_main && found.holders.size() < top) {
            found.holders.push_back(finder.holder_at(part));
        } else {
            ++found.others;
        }
    }
    std::ranges::stable_sort(found.holders, std::greater{}, &Holder::retained);
    return found;
}

}  // namespace heapscope
