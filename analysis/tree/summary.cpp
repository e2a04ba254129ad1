#include "analysis/tree/summary.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "analysis/ranking.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

Cost left_of(Cost total, const std::vector<CentreCost>& rows) {
    for (const CentreCost& row : rows) total -= row.self;
    return {std::max(0.0, total.ticks), std::max(0.0, total.bytes),
            std::max(0.0, total.entries)};  // rounded rows can add up to more
}

}  // namespace

Metric leading_metric(const CallTree& tree) {
    return tree.total.ticks > 0 || !tree.has_allocation ? Metric::Time : Metric::Allocation;
}

std::vector<Metric> metrics_of(const CallTree& tree, Metric first) {
    std::vector metrics{first};
    for (const Metric metric : {Metric::Time, Metric::Allocation, Metric::Entries}) {
        if (metric != first && tree.total[metric] > 0) metrics.push_back(metric);
    }
    return metrics;
}

void require_tree(const Profile& profile) {
    if (!profile.tree)
        throw Error("{}: this has no time profile; +RTS -p gives one, in a build with -prof", profile.file);
}

void require_metric(const CallTree& tree, Metric metric) {
    if (metric != Metric::Time && !tree.has_allocation)
        throw Error(
            "an eventlog's time samples count neither allocation nor entries; name the run's .prof file for those");
    if (tree.total[metric] > 0) return;
    throw Error(
        "{}", metric == Metric::Time
                  ? "the run was too short for a single tick; look at its allocation, or tick faster with +RTS -V0.0001"
                  : "the report counts none of that");
}

TreeSummary summarise_tree(const CallTree& tree, const TreeQuery& query, const Filter& filter) {
    std::vector<CentreCost> costs = centre_costs(tree);
    const std::size_t centre_count = costs.size();
    const Metric first = query.metric.value_or(leading_metric(tree));
    TreeSummary summary{.all = {.metric = first}, .unplaced = left_of(tree.total, costs)};
    std::erase_if(costs, [&](const CentreCost& cost) { return !passes(filter, tree.centres[cost.centre]); });

    std::set<CentreId> listed;
    for (const Metric metric : query.metric ? std::vector{first} : std::vector{Metric::Time, Metric::Allocation}) {
        if (tree.total[metric] <= 0) continue;
        rank_costs(costs, tree, metric);
        std::vector<double> amounts;
        for (const CentreCost& cost : costs) amounts.push_back(cost.self[metric]);
        const double total = filter.empty() ? tree.total[metric] : std::reduce(amounts.begin(), amounts.end());

        Hotspots hotspots{.metric = metric, .pareto = find_pareto(amounts, total, query.pareto_target)};
        hotspots.rows = first_of(costs, query.top.value_or(rows_for(hotspots.pareto)));
        std::erase_if(hotspots.rows, [&](const CentreCost& cost) { return cost.self[metric] <= 0; });
        hotspots.rest_count = centre_count - hotspots.rows.size();
        hotspots.rest = left_of(tree.total, hotspots.rows);
        double running = 0;
        for (const CentreCost& row : hotspots.rows) {
            listed.insert(row.centre);
            hotspots.running_percents.push_back(
                std::min(100.0, running += 100 * row.self[metric] / tree.total[metric]));
        }
        summary.rankings.push_back(std::move(hotspots));
    }

    rank_costs(costs, tree, first);
    if (!query.top) std::erase_if(costs, [&](const CentreCost& cost) { return !listed.contains(cost.centre); });
    summary.all.rows = first_of(std::move(costs), query.top.value_or(0));
    summary.all.rest_count = centre_count - summary.all.rows.size();
    summary.all.rest = left_of(tree.total, summary.all.rows);
    return summary;
}

}  // namespace heapscope
