#include "analysis/retainers/accumulations.h"

#include <algorithm>

#include "analysis/retainers/paths.h"

namespace heapscope {
namespace {

/// A part of this size is worth looking into.
Bytes large_size(const Structure& structure) {
    return std::max<Bytes>(64 << 10, structure.parts[root_part].total / 100);
}

bool is_accumulation(const Structure& structure, PartId id) {
    const Part& part = structure.parts[id];
    const Role role = structure.kind_of(id).role;
    const bool is_collection =
        structure.info_of(id).collection != nullptr || (role == Role::Thunk && part.objects > part.entries);
    // A thread's own bytes are the spare room in its stack. A few cells of a list may lead to something larger.
    return part.objects >= many_objects ||
           (part.own >= large_size(structure) && (role != Role::Thread || 2 * part.own > part.total)) ||
           (is_collection && part.total < large_size(structure));
}

}  // namespace

Bytes bytes_in(const Inventory& inventory) {
    Bytes sum = 0;
    for (const auto& [name, amount] : inventory) sum += amount.bytes;
    return sum;
}

Accumulations::Accumulations(const Structure& structure)
    : structure_(structure), point_of_(structure.parts.size(), root_part) {
    std::vector<Bytes> bytes(structure.parts.size());
    for (const PartId id : structure.parts.ids() | std::views::drop(1)) {
        const Part& part = structure.parts[id];
        point_of_[id] = point_of_[part.parent];
        // One large thing among many small ones is a holder of its own.
        const bool stands_out = part.entries < many_objects && part.total >= large_size(structure);
        if ((point_of_[id] == root_part || stands_out) && part.total > 0 && is_accumulation(structure, id))
            points_.push_back(point_of_[id] = id);
        bytes[point_of_[id]] += part.own;
    }
    std::ranges::stable_sort(points_, std::greater{}, [&](PartId point) { return bytes[point]; });

    for (std::size_t i = 0; i < structure.infos.size(); ++i) {
        const KindInfo& info = structure.infos[i];
        const ObjectKind* const kind = i < structure.kinds->size() ? &structure.kinds->at(i) : nullptr;

        Content& content =
            blank_contents_
                .try_emplace(info.name.text(),
                             Content{.name = info.name,
                                     .source = info.source,
                                     .band = kind != nullptr && is_closure(kind->role) ? kind->band : info.name.text()})
                .first->second;
        if (content.source != info.source) content.source = {};
        if (kind != nullptr && kind->role != Role::Frame) content.info_tables.push_back(kind->address);
    }
}

std::vector<PartId> Accumulations::parts_from(PartId part) const {
    std::vector<PartId> parts{part};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        for (const PartId child : structure_.parts[parts[i]].children) {
            if (point_of_[child] == point_of_[part]) parts.push_back(child);
        }
    }
    return parts;
}

Inventory Accumulations::inventory_of(PartId part) const {
    Inventory inventory;
    for (const PartId each : parts_from(part)) {
        for (const auto& [info, amount] : structure_.parts[each].contents)
            inventory[structure_.infos[info].name.text()] += amount;
    }
    return inventory;
}

Holder Accumulations::holder_at(PartId part, const Inventory& inventory) const {
    Holder holder{.path = path_to(structure_, part), .retained = bytes_in(inventory)};
    for (const auto& [name, amount] : inventory) {
        if (amount.bytes == 0) continue;
        Content& content = holder.contents.emplace_back(blank_contents_.at(name));
        content.count = amount.count;
        content.bytes = amount.bytes;
    }
    std::ranges::stable_sort(holder.contents, std::greater{}, &Content::bytes);
    // Where constructors have a table for each place that makes them, the most common place is the one to name.
    std::map<std::pair<std::string_view, std::uint32_t>, Bytes> by_place;
    for (const PartId each : parts_from(part)) {
        holder.sliced += structure_.parts[each].sliced;
        holder.sliced_arrays += structure_.parts[each].sliced_arrays;
        for (const auto& [info, amount] : structure_.parts[each].contents)
            by_place[{structure_.infos[info].name.text(), info}] += amount.bytes;
    }
    for (Content& content : holder.contents) {
        for (auto place = by_place.lower_bound({content.name.text(), 0});
             place != by_place.end() && place->first.first == content.name.text(); ++place) {
            if (2 * place->second > content.bytes) content.source = structure_.infos[place->first.second].source;
        }
    }
    return holder;
}

}  // namespace heapscope
