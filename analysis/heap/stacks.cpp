#include "analysis/heap/stacks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/heap/figures.h"
#include "analysis/tree/costs.h"
#include "parsers/error.h"
#include "parsers/model/band_name.h"
#include "parsers/model/name_table.h"
#include "parsers/model/tree_builder.h"

namespace heapscope {

const Census& census_at(const Heap& heap, std::optional<Seconds> time) {
    if (heap.censuses.empty()) throw Error("the profile has no censuses; take them more often, as with +RTS -i0.01");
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
        if (added) tree.add_centre(remainder ? CostCentre::remainder(entry->first) : CostCentre{entry->first});
        return entry->second;
    };
    const bool stacks = heap.breakdown == Breakdown::Stack;
    TreeBuilder builder(centre_named(stacks ? "MAIN" : "heap"));
    for (const auto [id, bytes] : census.sizes) {
        const Band& band = heap.bands[id];
        const std::string_view text = split_id(band.name).text;
        std::vector<CentreId> stack = band.stack;
        if (band.left_out > 0) {
            stack = {centre_named("(filtered out)", true)};
        } else if (!stacks) {
            stack = {centre_named(band.name)};
            tree.centres[stack.front()].source = band.source;
        } else if (stack.empty() && text != "MAIN") {
            for (const std::string_view label : split_stack(text)) stack.push_back(centre_named(label));
            if (text.ends_with("..."))
                stack.push_back(centre_named("(callers cut off by -L: name the .prof file too)", true));
        }
        builder.self(builder.descend(stack)).bytes += static_cast<double>(bytes);
    }
    builder.finish(tree);
    return tree;
}

std::vector<Retention> retention_by_centre(const Heap& heap, const CallTree& tree) {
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
    return rows;
}

}  // namespace heapscope
