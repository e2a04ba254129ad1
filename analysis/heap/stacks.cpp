#include "analysis/heap/stacks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/heap/figures.h"
#include "analysis/tree/costs.h"
#include "parsers/error.h"
#include "parsers/model/name_table.h"
#include "parsers/model/tree_builder.h"

namespace heapscope {

const Census& census_at(const Heap& heap, std::optional<Seconds> time) {
    if (heap.censuses.empty()) throw Error("the profile has no censuses, so there is no heap to show");
    if (!time) return *std::ranges::max_element(heap.censuses, {}, &Census::total);
    return *std::ranges::min_element(heap.censuses, {},
                                     [&](const Census& census) { return std::abs(census.time - *time); });
}

CallTree tree_of_census(const Heap& heap, const Census& census) {
    CallTree tree{.centres = heap.centres, .total = {.bytes = static_cast<double>(census.total)}};
    std::map<std::string, CentreId, std::less<>> by_label;
    const auto centre_named = [&](std::string_view label, bool remainder = false) {
        const auto [entry, added] =
            by_label.try_emplace(std::string(label), static_cast<CentreId>(tree.centres.size()));
        if (added) tree.centres.add(remainder ? CostCentre::remainder(entry->first) : CostCentre{entry->first});
        return entry->second;
    };
    TreeBuilder builder(centre_named(heap.breakdown == Breakdown::Stack ? "MAIN" : "heap"));
    for (const auto [id, bytes] : census.sizes) {
        const Band& band = heap.bands[id];
        const auto* const labels = band.name.as<Name::Stack>();
        std::vector<CentreId> stack = band.stack;
        if (band.name.is_remainder()) {
            stack = {centre_named("(filtered out)", true)};
        } else if (labels == nullptr) {
            stack = {centre_named(band.name.label())};
            tree.centres[stack.front()].source = band.source;
        } else if (stack.empty() && band.name.text() != "MAIN") {
            for (const std::string_view label : labels->frames) stack.push_back(centre_named(label));
            if (labels->is_cut())
                stack.push_back(centre_named("(callers cut off by -L: name the .prof file too)", true));
        } else if (labels->is_cut()) {
            stack.push_back(centre_named("(callers too deep to keep)", true));
        }
        builder.self(builder.descend(stack)).bytes += static_cast<double>(bytes);
    }
    builder.finish(tree);
    return tree;
}

Retentions retention_by_centre(const Heap& heap, const CallTree& tree, std::size_t top) {
    if (heap.breakdown != Breakdown::Stack || heap.centres.empty() || !tree.has_allocation) return {};
    NameTable identities;
    std::vector<Retention> rows;
    const auto row_of = [&](const CostCentre& centre) {
        const std::uint32_t row = identities.intern(centre.identity());
        if (row == rows.size()) rows.push_back({centre});
        return row;
    };
    for (const CentreCost& cost : centre_costs(tree)) {
        const std::uint32_t row = row_of(tree.centres[cost.centre]);
        rows[row].allocated += cost.self.bytes;
    }
    std::vector<std::uint32_t> band_rows;
    for (const Band& band : heap.bands)
        band_rows.push_back(band.stack.empty() ? no_id : row_of(heap.centres[band.stack.front()]));

    const std::vector<double> weights = census_weights(heap);
    std::vector<Bytes> sums(rows.size());
    for (std::size_t i = 0; i < heap.censuses.size(); ++i) {
        for (const auto [band, bytes] : heap.censuses[i].sizes) {
            if (band_rows[band] != no_id) sums[band_rows[band]] += bytes;
        }
        for (const auto [band, bytes] : heap.censuses[i].sizes) {
            if (band_rows[band] == no_id) continue;
            Retention& row = rows[band_rows[band]];
            const Bytes sum = std::exchange(sums[band_rows[band]], 0);
            row.peak_retained = std::max(row.peak_retained, sum);
            row.mean_retained += weights[i] * static_cast<double>(sum);
        }
    }
    std::erase_if(rows, [](const Retention& row) { return row.peak_retained == 0; });
    std::ranges::stable_sort(rows, std::greater{}, &Retention::mean_retained);
    Retentions retentions{.rows = first_of(rows, top)};
    for (const Retention& row : std::span(rows).subspan(retentions.rows.size())) {
        ++retentions.rest_count;
        retentions.rest.allocated += row.allocated;
        retentions.rest.mean_retained += row.mean_retained;
    }
    return retentions;
}

}  // namespace heapscope
