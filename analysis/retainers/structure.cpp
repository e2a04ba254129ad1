#include "analysis/retainers/structure.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <map>

#include "parsers/large_vector.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

/// A syntax tree has a path for nearly every node. Past these limits, objects join their parent's part.
constexpr std::uint32_t deepest_part = 40;
constexpr std::uint32_t deepest_part_in_a_crowd = 10;
constexpr std::size_t crowd_of_parts = 100'000;
constexpr std::uint32_t last_field = 255;

class StructureBuilder {
public:
    explicit StructureBuilder(AnalysedSnapshot& analysed) : analysed_(analysed) {
        analysed.part_of = large_vector<PartId>(graph_.size());
        parts_.add({});
    }

    void run() {
        for (const ObjectId root : graph_.roots) place(root, root_part, 0, false);
        analysed_.ownership.from_the_roots([this](ObjectId object) { place_children(object); });
        for (const Tally& tally : tallies_) {
            add_content(tally.part, tally.kind, tally.amount);
            if (role_of(tally.kind) != Role::Stack) parts_[tally.part].objects += tally.amount.count;
            if (tally.is_entry) parts_[tally.part].entries += tally.amount.count;
        }
        add_pinned_waste();
        for (const auto [object, length] : graph_.slices) {
            parts_[analysed_.part_of[object]].sliced += length;
            parts_[analysed_.part_of[object]].sliced_arrays += array_kept_by(object);
        }
        for (auto& [part, votes] : thread_votes_) {
            std::tie(parts_[part].kind, parts_[part].frame) = most_common(votes.places);
            parts_[part].keeper = most_common(votes.keepers);
        }
        for (std::size_t i = parts_.size(); i-- > 0;) {
            Part& part = parts_[PartId(i)];
            part.total += part.own;
            if (i > 0) parts_[part.parent].total += part.total;
        }
    }

private:
    /// The objects of one kind that come into a part by one kind of step.
    struct Tally {
        PartId part;
        KindId kind;
        bool is_entry = false;
        Amount amount;
    };

    struct ThreadVotes {
        std::map<std::pair<KindId, KindId>, std::size_t> places;
        std::map<PartId, std::size_t> keepers;
    };

    template <class Key>
    static Key most_common(const std::map<Key, std::size_t>& votes) {
        return std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; })->first;
    }

    [[nodiscard]] Role role_of(KindId kind) const { return kinds_[kind].role; }
    [[nodiscard]] std::uint32_t family_of(PartId part) const {
        return part == root_part ? no_id : infos_[parts_[part].kind].family;
    }

    void add_content(PartId id, std::uint32_t info, Amount amount) {
        if (info < kinds_.size() && role_of(KindId(info)) == Role::Frame) amount.count = 0;  // it is no object
        parts_[id].contents.emplace_back(info, amount);
        parts_[id].own += amount.bytes;
    }

    /// A Text points to its array, and a ByteString to a box around that.
    [[nodiscard]] Bytes array_kept_by(ObjectId slice) const {
        ObjectId object = slice;
        for (int step = 0; step < 2 && !graph_.edges_of(object).empty(); ++step) {
            const ObjectId keeper = std::exchange(object, graph_.edges_of(object).front());
            if (analysed_.ownership.keeper[object] != keeper) break;
            if (role_of(graph_.kinds[object]) == Role::ByteArray) return graph_.bytes_of(object);
        }
        return 0;
    }

    /// A block's unused space is shared out among the objects that keep it.
    void add_pinned_waste() {
        std::map<PartId, Amount> waste;
        graph_.for_each_pinned_block([&](std::span<const ObjectNote> objects, Bytes unused) {
            waste[analysed_.part_of[objects.front().object]] += {1, unused % std::ssize(objects)};
            for (const ObjectNote& note : objects)
                waste[analysed_.part_of[note.object]].bytes += unused / std::ssize(objects);
        });
        for (const auto& [part, amount] : waste) add_content(part, static_cast<std::uint32_t>(kinds_.size()), amount);
    }

    void place_children(ObjectId object) {
        const PartId part = analysed_.part_of[object];
        const KindId kind = graph_.kinds[object];
        const std::span<const ObjectId> targets = graph_.edges_of(object);
        const CollectionType* const collection = infos_[parts_[part].kind].collection;
        // The fields of a library's collection mean nothing to its user, except that a list's head is not its tail.
        const bool has_fields = collection != nullptr ? collection->name == list_name
                                                      : role_of(kind) != Role::Array && role_of(kind) != Role::Stack &&
                                                            role_of(kind) != Role::StablePointers;
        for (std::uint32_t i = 0; i < targets.size(); ++i) {
            const ObjectId target = targets[i];
            if (analysed_.ownership.keeper[target] == object && analysed_.part_of[target] == no_id) {
                place(target, part, has_fields ? std::min(i, last_field) : 0, targets.size() > 1);
            } else if (collection != nullptr && (has_fields ? i == 0 : !continues(part, i, graph_.kinds[target]))) {
                const std::int64_t count = ++borrowed_[std::uint64_t{part} << 32U | graph_.kinds[target]];
                if (count > parts_[part].borrowed.second) parts_[part].borrowed = {graph_.kinds[target], count};
            }
        }
    }

    void place(ObjectId object, PartId from, std::uint32_t field, bool has_siblings) {
        const KindId kind = graph_.kinds[object];
        const bool is_thread = role_of(kind) == Role::Thread;
        const PartId threads = is_thread ? part_for_thread(object, from) : PartId();
        const std::uint64_t step = std::uint64_t{is_thread ? threads : from} << 32U | kind << 8U | field;
        auto known = steps_.find(step);
        if (known == steps_.end()) {
            known = steps_.emplace(step, tallies_.size()).first;
            tallies_.push_back(is_thread ? Tally{threads, kind, true} : tally_for(from, field, kind, has_siblings));
        }
        Tally& tally = tallies_[known->second];
        tally.amount += {1, graph_.bytes_of(object)};
        analysed_.part_of[object] = tally.part;
    }

    [[nodiscard]] bool continues(PartId part, std::uint32_t field, KindId kind) const {
        if (part == root_part) return false;
        const CollectionType* const collection = infos_[parts_[part].kind].collection;
        if (collection != nullptr && collection->name == list_name && field == 0) return false;
        return role_of(kind) == Role::Stack || infos_[kind].family == family_of(part) ||
               (collection != nullptr && !collection->links.empty() &&
                kinds_[kind].band.starts_with(collection->links));
    }

    /// The part above that the same two steps have led to before, as in types that are defined by each other.
    [[nodiscard]] PartId repeated_part(PartId from, std::uint32_t field, KindId kind) const {
        const auto step_into = [&](PartId part) {
            return std::tuple(family_of(parts_[part].parent), parts_[part].field, family_of(part));
        };
        for (PartId above = from; parts_[above].depth > 2; above = parts_[above].parent) {
            if (step_into(above) == std::tuple(family_of(from), field, infos_[kind].family) &&
                step_into(parts_[above].parent) == step_into(from))
                return above;
        }
        return {};
    }

    Tally tally_for(PartId from, std::uint32_t field, KindId kind, bool has_siblings) {
        if (continues(from, field, kind)) return {from, kind};
        if (const PartId above = repeated_part(from, field, kind); above != no_id) return {above, kind};
        // Top-level values are never alike.
        const std::tuple key(from, field, from == root_part ? kind : infos_[kind].family);
        if (const auto known = children_.find(key); known != children_.end()) return {known->second, kind, true};
        if (parts_[from].depth >= (parts_.size() > crowd_of_parts ? deepest_part_in_a_crowd : deepest_part))
            return {from, kind};
        const PartId part = children_[key] = add_part(from, kind);
        parts_[part].field = field;
        parts_[part].has_siblings = has_siblings;
        return {part, kind, true};
    }

    PartId add_part(PartId parent, KindId kind) {
        const PartId part = parts_.add({.parent = parent, .kind = kind, .depth = parts_[parent].depth + 1});
        parts_[parent].children.push_back(part);
        return part;
    }

    /// Threads are alike if they have the same label, or else the same outermost frame of the user's own.
    PartId part_for_thread(ObjectId thread, PartId keeper) {
        KindId innermost;
        KindId outermost;
        for (ObjectId chunk = thread; chunk != no_id;) {
            const ObjectId current = std::exchange(chunk, no_id);
            for (const ObjectId target : graph_.edges_of(current)) {
                const KindId kind = graph_.kinds[target];
                if (role_of(kind) == Role::Stack && analysed_.ownership.keeper[target] == current) chunk = target;
                if (role_of(kind) != Role::Frame || !infos_[kind].is_own) continue;
                if (innermost == no_id) innermost = kind;
                outermost = kind;
            }
        }
        const KindId kind = graph_.kinds[thread];
        const std::string& label = kinds_[kind].table.label;

        const auto [entry, is_new] = threads_.try_emplace(
            {label_pattern(label), kinds_[kind].state == thread_state::finished, label.empty() ? outermost : KindId()});
        if (is_new) entry->second = add_part(root_part, kind);
        ++thread_votes_[entry->second].places[{kind, innermost}];
        ++thread_votes_[entry->second].keepers[keeper];
        return entry->second;
    }

    AnalysedSnapshot& analysed_;
    const ObjectGraph& graph_ = analysed_.graph;
    const ObjectKinds& kinds_ = *analysed_.structure.kinds;
    const std::vector<KindInfo>& infos_ = analysed_.structure.infos;
    Indexed<std::vector<Part>>& parts_ = analysed_.structure.parts;

    std::vector<Tally> tallies_;
    tsl::robin_map<std::uint64_t, std::size_t, MixedBits> steps_;
    tsl::robin_map<std::uint64_t, std::int64_t, MixedBits> borrowed_;
    std::map<std::tuple<PartId, std::uint32_t, std::uint32_t>, PartId> children_;
    std::map<std::tuple<std::string, bool, KindId>, PartId> threads_;
    std::map<PartId, ThreadVotes> thread_votes_;
};

}  // namespace

AnalysedSnapshot analyse_snapshot(const Snapshot& snapshot, const OwnCode& own) {
    AnalysedSnapshot analysed{.graph = snapshot.load_graph(),
                              .structure = {&snapshot.kinds, infos_of(snapshot.kinds, own)}};
    analysed.ownership = find_ownership(analysed.graph, snapshot.kinds);
    StructureBuilder(analysed).run();
    return analysed;
}

}  // namespace heapscope
