#include "analysis/heap/grouping.h"

#include <algorithm>
#include <array>

#include "analysis/stable_key.h"
#include "parsers/error.h"
#include "parsers/model/band_name.h"
#include "parsers/model/census_builder.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

using Name = std::optional<std::string>;

Name if_known(std::string_view text) { return text.empty() ? std::nullopt : Name(text); }

Name group_of_stack(const Band& band, const Heap& heap, Breakdown by) {
    const std::string_view text = split_id(band.name).text;
    if (by == Breakdown::Stack) return std::string(text);
    if (band.stack.empty()) return by == Breakdown::CostCentre ? Name(split_stack(text).front()) : std::nullopt;
    const CostCentre& centre = heap.centres[band.stack.front()];
    if (by == Breakdown::CostCentre) return centre.name();
    if (by == Breakdown::Module) return if_known(centre.module);
    if (by == Breakdown::Source && centre.has_source()) return centre.source;
    if (by == Breakdown::File && centre.has_source()) return std::string(file_of(centre.source));
    return std::nullopt;
}

Name group_of_closure(std::string_view name, Breakdown by) {
    const QualifiedName parts = split_qualified(name);
    if (by == Breakdown::Module) return if_known(parts.module);
    if (by == Breakdown::Package) return if_known(package_of(parts.unit));
    return std::nullopt;
}

Name group_of_info_table(const InfoTable& table, Breakdown by) {
    switch (by) {
        case Breakdown::Module: return if_known(table.module);
        case Breakdown::Type: return if_known(table.type);
        case Breakdown::ClosureType: return if_known(table.closure_type);
        case Breakdown::CostCentre: return if_known(table.label);
        case Breakdown::Source: return if_known(table.source);
        case Breakdown::File: return if_known(file_of(table.source));
        default: return std::nullopt;
    }
}

std::string_view unknown_group(Breakdown by) {
    switch (by) {
        case Breakdown::Module: return "(no module)";
        case Breakdown::Package: return "(no package)";
        case Breakdown::Source:
        case Breakdown::File: return "(no source)";
        default: return "(unnamed)";
    }
}

[[noreturn]] void refuse_grouping(const Heap& heap, Breakdown by) {
    std::string possible;
    for (const Breakdown other : possible_groupings(heap))
        possible += fmt::format("{}--by {}", possible.empty() ? "" : ", ", option_word(other));
    const std::string_view way_out = heap.breakdown == Breakdown::Stack
                                         ? "; the run's .prof file (+RTS -p), named beside it, adds modules and sources"
                                     : heap.breakdown == Breakdown::InfoTable
                                         ? "; the eventlog (+RTS -l) of a build with -finfo-table-map names its bands"
                                         : "";
    throw Error("--by {}: this profile does not record that; {}{}", option_word(by),
                possible.empty() ? "its bands cannot be regrouped" : "it can give " + possible, way_out);
}

/// The groups, and the one that each band goes to.
std::pair<std::vector<Band>, std::vector<BandId>> groups_of(const Heap& heap, Breakdown by, const Filter& filter) {
    NameTable names;
    std::vector<Band> groups;
    std::vector<BandId> new_ids;
    Band failing;
    for (const Band& band : heap.bands) {
        const std::string name = group_name(band, heap, by)
                                     .value_or(is_runtime_name(band.name) ? band.name : std::string(unknown_group(by)));
        if (band.left_out > 0 || !filter.passes({band.name, band.source, name})) {
            failing.left_out += std::max<std::size_t>(band.left_out, 1);
            failing.objects += band.objects;
            new_ids.push_back(no_id);
            continue;
        }
        const BandId id = new_ids.emplace_back(names.intern(name));
        if (id == groups.size())
            groups.push_back({.name = name,
                              .source = band.source,
                              .stack = by == Breakdown::Stack ? band.stack : std::vector<CentreId>{}});
        groups[id].objects += band.objects;
        if (groups[id].source != band.source) groups[id].source.clear();
    }
    if (failing.left_out > 0) {
        std::ranges::replace(new_ids, no_id, static_cast<BandId>(groups.size()));
        groups.push_back(failing);
    }
    return {std::move(groups), std::move(new_ids)};
}

}  // namespace

std::optional<std::string> group_name(const Band& band, const Heap& heap, Breakdown by) {
    if (heap.breakdown == Breakdown::Stack) return group_of_stack(band, heap, by);
    if (by == heap.breakdown) return by == Breakdown::Retainer ? std::string(split_id(band.name).text) : band.name;
    if (band.info_table != no_id) return group_of_info_table(heap.info_tables[band.info_table], by);
    if (heap.breakdown == Breakdown::ClosureType || heap.breakdown == Breakdown::Description)
        return group_of_closure(band.name, by);
    return std::nullopt;
}

Heap regrouped(const Heap& heap, Breakdown by) {
    auto [groups, new_ids] = groups_of(heap, by, {});
    Heap result{.breakdown = by, .clock = heap.clock, .bands = std::move(groups)};
    CensusBuilder builder;
    for (const Census& census : heap.censuses) result.censuses.push_back(builder.merged(census, new_ids));
    return result;
}

std::vector<Breakdown> possible_groupings(const Heap& heap) {
    using enum Breakdown;
    std::vector<Breakdown> possible{CostCentre, Module, Package, Type, ClosureType, Source, File};
    std::erase_if(possible, [&](Breakdown by) {
        return by == heap.breakdown || std::ranges::none_of(heap.bands, [&](const Band& band) {
                   return group_name(band, heap, by).has_value();
               });
    });
    return possible;
}

void select_bands(Heap& heap, std::optional<Breakdown> by, const Filter& filter) {
    // GHC numbers retainer sets anew in every census, so only their text identifies them.
    if (!by && heap.breakdown == Breakdown::Retainer) by = Breakdown::Retainer;
    if (by && (by != heap.breakdown || by == Breakdown::Retainer || by == Breakdown::Stack)) {
        const auto known = [&](const Band& band) { return group_name(band, heap, *by).has_value(); };
        if (!heap.bands.empty() && std::ranges::none_of(heap.bands, known)) refuse_grouping(heap, *by);
        auto [groups, new_ids] = groups_of(heap, *by, filter);
        merge_bands(heap, std::move(groups), new_ids);
        heap.breakdown = *by;
    } else if (!filter.empty()) {
        std::vector<BandId> passing;
        for (BandId id = 0; id < heap.bands.size(); ++id) {
            const Band& band = heap.bands[id];
            if (filter.passes({band.name, split_id(band.name).text, band.source})) passing.push_back(id);
        }
        keep_only(heap, passing);
    }
}

void sum_by_stable_key(Heap& heap) {
    NameTable keys;
    std::vector<Band> sums;
    std::vector<BandId> new_ids;
    for (const Band& band : heap.bands) {
        const std::string key = stable_key(band, heap);
        if (new_ids.emplace_back(keys.intern(key)) == sums.size())
            sums.push_back({.name = key, .left_out = band.left_out});
        Band& sum = sums[new_ids.back()];
        sum.objects += band.objects;
        if (sum.source.empty()) sum.source = band.source;
    }
    if (sums.size() == heap.bands.size()) {
        heap.bands = std::move(sums);
    } else {
        merge_bands(heap, std::move(sums), new_ids);
    }
    heap.info_tables.clear();
}

void keep_only(Heap& heap, std::span<const BandId> kept) {
    std::vector<BandId> new_ids(heap.bands.size(), no_id);
    std::vector<Band> bands;
    for (const BandId id : kept) {
        new_ids[id] = static_cast<BandId>(bands.size());
        bands.push_back(std::move(heap.bands[id]));
    }
    Band remainder;
    for (BandId id = 0; id < heap.bands.size(); ++id) {
        if (new_ids[id] != no_id) continue;
        remainder.left_out += std::max<std::size_t>(heap.bands[id].left_out, 1);
        remainder.objects += heap.bands[id].objects;
    }

    for (Census& census : heap.censuses) {
        std::size_t count = 0;
        Bytes rest = census.total;
        for (const auto [band, bytes] : census.sizes) {
            if (new_ids[band] == no_id) continue;
            census.sizes[count++] = {new_ids[band], bytes};
            rest -= bytes;
        }
        census.sizes.resize(count);
        if (rest > 0) census.sizes.push_back({static_cast<BandId>(bands.size()), rest});
    }
    if (remainder.left_out > 0) bands.push_back(remainder);
    heap.bands = std::move(bands);
}

}  // namespace heapscope
