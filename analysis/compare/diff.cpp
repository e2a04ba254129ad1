#include "analysis/compare/diff.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/heap/grouping.h"
#include "analysis/stable_key.h"
#include "parsers/error.h"
#include "parsers/model/census_builder.h"
#include "parsers/model/tree_builder.h"

namespace heapscope {
namespace {

template <class Entry, class Weight>
std::vector<EntryChange<Entry>> changed_entries(const std::map<std::string, Entry>& before,
                                                const std::map<std::string, Entry>& now, Weight weight) {
    struct Ranked {
        double size;
        const std::string* key;
        const Entry* before;
        const Entry* now;
    };
    std::vector<Ranked> ranking;
    for_each_pair(before, now, [&](const std::string& key, const Entry* a, const Entry* b) {
        if (const double size = weight(a != nullptr ? *a : Entry{}, b != nullptr ? *b : Entry{}); size > 0)
            ranking.push_back({size, &key, a, b});
    });
    std::ranges::stable_sort(ranking, std::greater{}, &Ranked::size);
    const auto copy = [](const Entry* entry) { return entry != nullptr ? std::optional(*entry) : std::nullopt; };
    std::vector<EntryChange<Entry>> changes;
    for (const Ranked& ranked : ranking) changes.push_back({*ranked.key, copy(ranked.before), copy(ranked.now)});
    return changes;
}

}  // namespace

Diff diff_runs(const Measurements& before, const Measurements& now) {
    Diff diff;
    for (const Figure figure :
         {Figure::Peak, Figure::Mean, Figure::Allocation, Figure::Residency, Figure::Memory, Figure::Time}) {
        auto change = change_of(figure, {&before, 1}, now);
        if (!change || (figure == Figure::Mean && before.heap->censuses == 1 && now.heap->censuses == 1)) continue;
        const auto tolerance = usual_tolerance(figure);
        if (tolerance && std::abs(change->amount()) > margin_of(*change, *tolerance, Policy{}.floor))
            diff.notable.push_back(*change);
        diff.totals.push_back(std::move(*change));
    }
    if (diff.totals.empty())
        throw Error(
            "{} and {} measure nothing in common; compare two heap profiles with censuses, two reports or two sets of "
            "statistics",
            before.file, now.file);

    if (figure_of(before, Figure::Peak) && figure_of(now, Figure::Peak)) {
        diff.bands = changed_entries(
            before.heap->bands, now.heap->bands, [](const BandMeasurements& a, const BandMeasurements& b) {
                return std::abs(b.mean - a.mean) + std::abs(b.peak - a.peak) / 2 + std::abs(b.objects - a.objects);
            });
    }
    if (before.costs && now.costs) {
        // Allocation repeats from run to run and time does not, so time has the smaller say.
        const bool counted = before.costs->bytes && now.costs->bytes;
        const double bytes = std::max({before.costs->bytes.value_or(0), now.costs->bytes.value_or(0), 1.0});
        const double time = std::max({before.costs->time, now.costs->time, 1e-9});
        diff.centres = changed_entries(
            before.costs->centres, now.costs->centres, [&](const CentreMeasurements& a, const CentreMeasurements& b) {
                const double change = std::abs(b.bytes - a.bytes);
                return (counted && change > before.costs->rounding + now.costs->rounding ? change / bytes : 0) +
                       std::abs(b.time - a.time) / time / 10;
            });
    }
    return diff;
}

std::pair<Layers, Layers> shared_layers(Heap before, Heap now, std::size_t top) {
    // First both get one list of bands. A band that differs between the runs counts as unsteady, and so lies high.
    NameTable keys;
    std::vector<Band> bands;
    std::array<std::vector<BandId>, 2> ids;
    const std::array heaps{&before, &now};
    for (std::size_t side = 0; side < 2; ++side) {
        for (const Band& band : heaps.at(side)->bands) {
            if (ids.at(side).emplace_back(keys.intern(band.name)) == bands.size()) bands.push_back(band);
        }
    }
    std::vector<BandFigures> larger(bands.size());
    for (std::size_t side = 0; side < 2; ++side) {
        merge_bands(*heaps.at(side), bands, ids.at(side));
        const HeapFigures figures = measure(*heaps.at(side));
        for (BandId id = 0; id < bands.size(); ++id) {
            const BandFigures& own = figures.bands[id];
            larger[id] = {
                .peak = std::max(larger[id].peak, own.peak),
                .mean = std::max(larger[id].mean, own.mean),
                .deviation = std::max(larger[id].deviation,
                                      own.deviation + std::abs(own.mean - (side == 0 ? own.mean : larger[id].mean)))};
        }
    }
    std::vector<BandId> chosen =
        rank_bands(now, [&](BandId id) { return 2 * larger[id].mean + static_cast<double>(larger[id].peak); }, top);
    if (!chosen.empty())
        std::erase_if(chosen, [&, hairline = larger[chosen.front()].peak / 200](BandId id) {
            return larger[id].peak < hairline;
        });
    std::ranges::stable_sort(chosen, {}, [&](BandId id) { return larger[id].deviation; });
    for (Heap* heap : heaps) keep_only(*heap, chosen);
    return {layers_of(before), layers_of(now)};
}

TreeDiff diff_trees(const CallTree& before, const CallTree& now, Metric metric, Pruning pruning) {
    TreeDiff diff;
    NameTable keys;
    const auto centre_of = [&](const CostCentre& centre) {
        const CentreId id = keys.intern(stable_key(centre));
        if (id == diff.tree.centres.size()) diff.tree.add_centre(centre);
        return id;
    };
    TreeBuilder builder(centre_of(now.centres[now.nodes.front().centre]));
    std::vector<std::array<double, 2>> costs(1);  // by the builder's node, then by run
    for (std::size_t side = 0; side < 2; ++side) {
        const CallTree& tree = side == 0 ? before : now;
        std::vector<CentreId> centres;
        for (const CostCentre& centre : tree.centres) centres.push_back(centre_of(centre));
        std::vector<NodeId> merged;
        for (const Node& node : tree.nodes) {
            const NodeId id =
                merged.emplace_back(merged.empty() ? 0 : builder.child(merged[node.parent], centres[node.centre]));
            if (id == costs.size()) costs.emplace_back();
            costs[id].at(side) += node.self[metric] * (metric == Metric::Time ? tree.tick : 1);
        }
    }
    for (NodeId id = 0; id < costs.size(); ++id) builder.self(id)[metric] = std::max(costs[id][0], costs[id][1]);
    const std::vector<NodeId> new_ids = builder.finish(diff.tree);

    std::vector<double> changes(costs.size());
    for (NodeId id = 0; id < costs.size(); ++id) changes[new_ids[id]] = costs[id][1] - costs[id][0];
    for (std::size_t id = changes.size() - 1; id > 0; --id) changes[diff.tree.nodes[id].parent] += changes[id];
    diff.frames = frames_of(diff.tree, metric, Direction::TopDown, pruning);
    for (const Frame& frame : diff.frames) diff.changes.push_back(frame.node == no_id ? 0 : changes[frame.node]);
    return diff;
}

}  // namespace heapscope
