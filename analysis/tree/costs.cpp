#include "analysis/tree/costs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "analysis/ranking.h"
#include "analysis/tree/prepare.h"
#include "parsers/error.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

CentreCost find_centre(const CallTree& tree, const std::string& name) {
    std::vector<CentreCost> exact;
    std::vector<CentreCost> near;
    for (const CentreCost& cost : centre_costs(tree)) {
        const CostCentre& centre = tree.centres[cost.centre];
        if (name == centre.label || name == centre.qualified() || name == centre.source) exact.push_back(cost);
        if (contains(centre.qualified(), name) || contains(centre.source, name)) near.push_back(cost);
    }
    std::vector<CentreCost>& found = exact.empty() ? near : exact;
    if (found.size() == 1) return found.front();
    if (found.empty()) throw Error("--calls {}: the profile has no such cost centre", name);
    rank_costs(found, tree, Metric::Time);
    std::vector<std::string> names;
    for (const CentreCost& cost : first_of(found, 6))
        names.push_back(
            fmt::format("{} ({})", tree.centres[cost.centre].qualified(), tree.centres[cost.centre].source));
    throw Error("--calls {}: {} cost centres fit, such as {}; give the whole name or the source location", name,
                found.size(), fmt::join(names, ", "));
}

std::vector<CentreCost> ranked(const std::map<CentreId, Cost>& sums, const CallTree& tree, Metric metric) {
    std::vector<CentreCost> costs;
    for (const auto& [centre, cost] : sums) {
        if (cost != Cost{}) costs.push_back({centre, cost, cost});
    }
    rank_costs(costs, tree, metric);
    return costs;
}

}  // namespace

std::vector<CentreCost> centre_costs(const CallTree& tree) {
    struct OpenNode {
        NodeId node;
        CentreId centre;
        Cost subtree;
    };
    std::vector<CentreCost> costs(tree.centres.size());
    std::vector<std::uint32_t> times_on_path(tree.centres.size());
    std::vector<bool> has_row(tree.centres.size());
    std::vector<OpenNode> path;
    const auto leave = [&] {
        const OpenNode& open = path.back();
        if (--times_on_path[open.centre] == 0) costs[open.centre].inherited += open.subtree;
        if (path.size() > 1) path[path.size() - 2].subtree += open.subtree;
        path.pop_back();
    };
    NodeId id = 0;
    for (const Node& node : tree.nodes) {
        while (!path.empty() && path.back().node != node.parent) leave();
        OpenNode& open = path.emplace_back();
        open.node = id++;
        open.centre = node.centre;
        open.subtree = node.self;
        ++times_on_path[node.centre];
        has_row[node.centre] = true;
        costs[node.centre].self += node.self;
    }
    while (!path.empty()) leave();

    for (const auto& [centre, listed] : tree.listed) {
        for (const Metric metric : {Metric::Time, Metric::Allocation}) {
            CentreCost& cost = costs[centre];
            const bool is_leaf = cost.inherited[metric] <= cost.self[metric] * (1 + 1e-9);
            cost.inherited[metric] = is_leaf ? listed[metric] : std::max(cost.inherited[metric], listed[metric]);
            cost.self[metric] = listed[metric];
        }
    }
    for (CentreId centre = 0; centre < costs.size(); ++centre) costs[centre].centre = centre;
    // A rounded report has a row only for what has a cost, even if that reads 0.0.
    const auto is_used = [&](const CentreCost& cost) {
        return cost.inherited != Cost{} || (tree.rounded && has_row[cost.centre]);
    };
    std::erase_if(costs,
                  [&](const CentreCost& cost) { return !is_used(cost) || is_remainder(tree.centres[cost.centre]); });
    return costs;
}

void rank_costs(std::vector<CentreCost>& costs, const CallTree& tree, Metric metric) {
    std::ranges::sort(costs, {}, [&](const CentreCost& cost) {
        const CostCentre& centre = tree.centres[cost.centre];
        return std::tuple_cat(std::tuple(-cost.self[metric], -cost.self.ticks, -cost.self.bytes),
                              std::tie(centre.module, centre.label, centre.source));
    });
}

Calls calls_of(const CallTree& tree, const std::string& name, Metric metric) {
    const CentreCost subject = find_centre(tree, name);
    // For each stack through the subject: who called its outermost frame, and whom its innermost frame called.
    struct Route {
        CentreId caller = no_id;
        CentreId callee = no_id;
        bool inside = false;
    };
    std::vector<Route> routes;
    std::map<CentreId, Cost> callers;
    std::map<CentreId, Cost> callees;
    for (const Node& node : tree.nodes) {
        Route route = node.parent == no_id ? Route{} : routes[node.parent];
        const CentreId parent = node.parent == no_id ? no_id : tree.nodes[node.parent].centre;
        if (node.centre == subject.centre) {
            route = {route.inside ? route.caller : parent, no_id, true};
            if (parent != no_id) callers[parent].entries += node.self.entries;
        } else if (parent == subject.centre) {
            route.callee = node.centre;
            callees[node.centre].entries += node.self.entries;
        }
        const Cost spent{node.self.ticks, node.self.bytes};
        if (route.caller != no_id) callers[route.caller] += spent;
        if (route.callee != no_id) callees[route.callee] += spent;
        routes.push_back(route);
    }
    return {subject, ranked(callers, tree, metric), ranked(callees, tree, metric)};
}

}  // namespace heapscope
