#include "analysis/heap/grouping.h"

#include "parsers/error.h"
#include "parsers/model/name_table.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using GroupName = std::optional<Name>;

GroupName if_known(std::string_view text) { return text.empty() ? std::nullopt : GroupName(std::string(text)); }

GroupName group_of_source(const SourceSpan& source, Breakdown by) {
    if (!source.known()) return std::nullopt;
    if (by == Breakdown::Source) return Name::of_location(source);
    return by == Breakdown::File ? GroupName(Name::of_location(std::string(source.file()))) : std::nullopt;
}

GroupName group_of_closure(const Name::Qualified& object, Breakdown by) {
    if (by == Breakdown::Module) return if_known(object.module);
    return by == Breakdown::Package ? if_known(object.package()) : std::nullopt;
}

GroupName group_of_info_table(const InfoTable& table, Breakdown by) {
    switch (by) {
        case Breakdown::Module: return if_known(table.module);
        case Breakdown::Package: return if_known(table.package);
        case Breakdown::Type: return if_known(table.type);
        case Breakdown::ClosureType: return if_known(table.closure_type);
        case Breakdown::CostCentre: return if_known(table.label);
        default: return group_of_source(table.source, by);
    }
}

/// The band's name under a breakdown, or nothing if the profile does not say.
GroupName group_of(const Band& band, const Heap& heap, Breakdown by) {
    const Name& name = band.name;
    if (by == heap.breakdown) return name.numbered({});
    if (const auto* const stack = name.as<Name::Stack>()) {
        if (by == Breakdown::CostCentre) return if_known(stack->frames.front());
        if (by == Breakdown::Module && !band.stack.empty()) return if_known(heap.centres[band.stack.front()].module);
        return group_of_source(band.source, by);
    }
    if (const auto* const info = name.as<Name::Info>(); info != nullptr && info->table)
        return group_of_info_table(*info->table, by);
    if (const auto* const closure = name.as<Name::Closure>()) return group_of_closure(closure->object, by);
    return std::nullopt;
}

bool can_group(const Heap& heap, Breakdown by) {
    return std::ranges::any_of(heap.bands, [&](const Band& band) { return group_of(band, heap, by).has_value(); });
}

/// `THUNK_1_0`, `ARR_WORDS` and the like, which say more than "unknown" would.
bool is_runtime_name(std::string_view text) {
    return text.size() > 1 && is_upper(text.front()) &&
           std::ranges::all_of(text, [](char c) { return is_upper(c) || is_digit(c) || c == '_'; });
}

Name unknown_group(Breakdown by) {
    switch (by) {
        case Breakdown::Module: return "(no module)";
        case Breakdown::Package: return "(no package)";
        case Breakdown::Source:
        case Breakdown::File: return "(no source)";
        default: return "(unnamed)";
    }
}

std::string_view how_to_get(Breakdown wanted, Breakdown recorded) {
    if (wanted == Breakdown::TwoLevel) return "; it takes a snapshot";
    if (recorded == Breakdown::Stack)
        return "; the run's .prof file (+RTS -p), named beside it, adds modules and sources";
    return recorded == Breakdown::InfoTable ? "; the program's executable, named beside it, names its bands" : "";
}

[[noreturn]] void refuse_grouping(const Heap& heap, Breakdown by) {
    std::string possible;
    for (const Breakdown other : possible_groupings(heap))
        possible += fmt::format("{}--by {}", possible.empty() ? "" : ", ", option_word(other));
    const std::string_view way_out = how_to_get(by, heap.breakdown);
    throw Error("--by {}: this profile does not record that; {}{}", option_word(by),
                possible.empty() ? "its bands cannot be regrouped" : "it can give " + possible, way_out);
}

/// Sends the bands that have no new id yet to one more band, the remainder.
void add_remainder(BandMapping& mapping, const Bands& bands) {
    std::size_t count = 0;
    Objects objects;
    for (const BandId id : bands.ids()) {
        if (mapping.new_ids[id] != no_id) continue;
        mapping.new_ids[id] = BandId(mapping.bands.size());
        count += bands[id].count();
        objects += bands[id].objects;
    }
    if (count > 0) mapping.bands.add({.name = Name::of_remainder(count), .objects = objects});
}

BandMapping map_by_group(const Heap& heap, Breakdown by, const Filter& filter) {
    NameTable names;
    BandMapping mapping;
    for (const Band& band : heap.bands) {
        GroupName name = group_of(band, heap, by);
        if (band.name.as<Name::Uncounted>() != nullptr) name = band.name;
        if (!name) name = is_runtime_name(band.name.label()) ? Name(band.name.text()) : unknown_group(by);
        BandId& id = mapping.new_ids.emplace_back();
        if (band.name.is_remainder() || !passes(filter, band, name->text())) continue;
        id = BandId(names.intern(name->text()));
        if (id == mapping.bands.size())
            mapping.bands.add({*name, band.source, by == Breakdown::Stack ? band.stack : std::vector<CentreId>{}});
        Band& group = mapping.bands[id];
        group.objects += band.objects;
        if (group.source != band.source) group.source = {};
    }
    add_remainder(mapping, heap.bands);
    return mapping;
}

/// Quicker than merging, since most bands only go into the remainder, which is what the others leave of the total.
Census with_only(const Census& census, const std::vector<BandId>& new_ids, BandId remainder) {
    Census kept{census.time, census.total, {}, census.mutator_time};
    Bytes rest = census.total;
    for (const auto [band, bytes] : census.sizes) {
        if (new_ids[band] == remainder) continue;
        kept.sizes.push_back({new_ids[band], bytes});
        rest -= bytes;
    }
    if (rest > 0) kept.sizes.push_back({remainder, rest});
    return kept;
}

}  // namespace

BandMapping map_by_group(const Heap& heap, Breakdown by) { return map_by_group(heap, by, {}); }

std::vector<Breakdown> possible_groupings(const Heap& heap) {
    using enum Breakdown;
    std::vector<Breakdown> possible{CostCentre, Module, Package, Type, ClosureType, Source, File};
    std::erase_if(possible, [&](Breakdown by) { return by == heap.breakdown || !can_group(heap, by); });
    return possible;
}

void select_bands(Heap& heap, std::optional<Breakdown> by, const Filter& filter) {
    // GHC numbers retainer sets anew in every census, so only their text identifies them.
    if (!by && heap.breakdown == Breakdown::Retainer) by = Breakdown::Retainer;
    if (by && (by != heap.breakdown || by == Breakdown::Retainer || by == Breakdown::Stack)) {
        if (!heap.bands.empty() && !can_group(heap, *by)) refuse_grouping(heap, *by);
        merge_bands(heap, map_by_group(heap, *by, filter));
        heap.breakdown = *by;
    } else if (!filter.empty()) {
        std::vector<BandId> passing;
        for (const BandId id : heap.bands.ids()) {
            if (passes(filter, heap.bands[id])) passing.push_back(id);
        }
        keep_only(heap, passing);
    }
}

BandMapping map_to_kept(const Bands& bands, std::span<const BandId> kept) {
    BandMapping mapping{.new_ids = std::vector<BandId>(bands.size())};
    for (const BandId id : kept) mapping.new_ids[id] = mapping.bands.add(bands[id]);
    add_remainder(mapping, bands);
    return mapping;
}

void keep_only(Heap& heap, std::span<const BandId> kept) {
    BandMapping mapping = map_to_kept(heap.bands, kept);
    for (Census& census : heap.censuses) census = with_only(census, mapping.new_ids, BandId(kept.size()));
    heap.bands = std::move(mapping.bands);
}

Heap with_only(const Heap& heap, std::span<const BandId> kept) {
    BandMapping mapping = map_to_kept(heap.bands, kept);
    Heap result = heap.with_bands(std::move(mapping.bands));
    for (const Census& census : heap.censuses)
        result.censuses.push_back(with_only(census, mapping.new_ids, BandId(kept.size())));
    return result;
}

BandMapping map_by_name(const Bands& bands, const std::function<Name(const Name&)>& name_of) {
    NameTable names;
    BandMapping mapping;
    for (const Band& band : bands) {
        Name name = name_of(band.name);
        const BandId id = mapping.new_ids.emplace_back(names.intern(name.text()));
        if (id == mapping.bands.size()) mapping.bands.add({std::move(name)});
        Band& sum = mapping.bands[id];
        sum.objects += band.objects;
        if (!sum.source.known()) sum.source = band.source;
    }
    return mapping;
}

}  // namespace heapscope
