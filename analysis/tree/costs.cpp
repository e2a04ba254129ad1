#include "analysis/tree/costs.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/ranking.h"
#include "parsers/error.h"
#include "parsers/model/name_table.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

CentreCost find_centre(const CallTree& tree, const std::string& name) {
    std::vector<CentreCost> exact;
    std::vector<CentreCost> near;
    for (const CentreCost& cost : centre_costs(tree)) {
        const CostCentre& centre = tree.centres[cost.centre];
        if (name == centre.label || name == centre.qualified() || name == centre.source.text()) exact.push_back(cost);
        if (contains(centre.qualified(), name) || contains(centre.source.text(), name)) near.push_back(cost);
    }
    std::vector<CentreCost>& found = exact.empty() ? near : exact;
    if (found.size() == 1) return found.front();
    if (found.empty()) throw Error("--calls {}: the profile has no such cost centre", name);
    rank_costs(found, tree, Metric::Time);
    std::vector<std::string> names;
    for (const CentreCost& cost : first_of(found, 6))
        names.push_back(
            fmt::format("{} ({})", tree.centres[cost.centre].qualified(), tree.centres[cost.centre].source.text()));
    throw Error("--calls {}: {} cost centres fit, such as {}; give the whole name or the source location", name,
                found.size(), fmt::join(names, ", "));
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
    std::size_t id = 0;
    for (const Node& node : tree.nodes) {
        while (!path.empty() && path.back().node != node.parent) leave();
        OpenNode& open = path.emplace_back();
        open.node = NodeId(id++);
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
    for (const CentreId centre : tree.centres.ids()) costs[centre].centre = centre;
    // A rounded report has a row only for what has a cost, even if that reads 0.0.
    const auto is_used = [&](const CentreCost& cost) {
        return cost.inherited != Cost{} || (tree.rounded && has_row[cost.centre]);
    };
    std::erase_if(costs,
                  [&](const CentreCost& cost) { return !is_used(cost) || tree.centres[cost.centre].is_remainder; });
    return costs;
}

void rank_costs(std::vector<CentreCost>& costs, const CallTree& tree, Metric metric) {
    std::ranges::sort(costs, {}, [&](const CentreCost& cost) {
        const CostCentre& centre = tree.centres[cost.centre];
        return std::tuple_cat(std::tuple(-cost.self[metric], -cost.self.ticks, -cost.self.bytes),
                              std::tie(centre.module, centre.label, centre.source.text()));
    });
}

CallGraph::CallGraph(const CallTree& tree) : tree_(tree), edges_at_(tree.centres.size()) {
    struct OpenCall {
        NodeId node;
        CentreId centre;
        std::uint32_t edge;
        std::uint32_t outer;  // the place on the path of the same centre's frame before this one
        Cost subtree;
    };
    tsl::robin_map<std::uint64_t, std::uint32_t, MixedBits> edge_ids;
    std::vector<std::uint32_t> innermost(tree.centres.size(), no_id);
    std::vector<OpenCall> path;
    const auto leave = [&] {
        const OpenCall& call = path.back();
        if (call.edge != no_id) {
            edges_[call.edge].for_caller += call.subtree;
            if (call.outer == no_id) edges_[call.edge].for_callee += call.subtree;
            if (call.outer != no_id) edges_[path[call.outer + 1].edge].for_caller -= call.subtree;
            path[path.size() - 2].subtree += call.subtree;
        }
        innermost[call.centre] = call.outer;
        path.pop_back();
    };
    std::size_t id = 0;
    for (const Node& node : tree.nodes) {
        while (!path.empty() && path.back().node != node.parent) leave();
        std::uint32_t edge = no_id;
        if (!path.empty()) {
            const CentreId caller = path.back().centre;
            edge =
                edge_ids
                    .try_emplace(std::uint64_t{caller} << 32U | node.centre, static_cast<std::uint32_t>(edges_.size()))
                    .first->second;
            if (edge == edges_.size()) {
                edges_.push_back({caller, node.centre});
                edges_at_[caller].push_back(edge);
                if (caller != node.centre) edges_at_[node.centre].push_back(edge);
            }
            edges_[edge].for_callee.entries = edges_[edge].for_caller.entries += node.self.entries;
        }
        path.push_back({NodeId(id++),
                        node.centre,
                        edge,
                        std::exchange(innermost[node.centre], static_cast<std::uint32_t>(path.size())),
                        {node.self.ticks, node.self.bytes}});
    }
    while (!path.empty()) leave();
}

std::vector<CentreCost> CallGraph::callers_of(CentreId centre, Metric metric) const {
    std::vector<CentreCost> callers;
    for (const std::uint32_t id : edges_at_[centre]) {
        if (const Edge& edge = edges_[id]; edge.callee == centre && edge.for_callee != Cost{})
            callers.push_back({edge.caller, edge.for_callee});
    }
    rank_costs(callers, tree_, metric);
    return callers;
}

std::vector<CentreCost> CallGraph::callees_of(CentreId centre, Metric metric) const {
    std::vector<CentreCost> callees;
    for (const std::uint32_t id : edges_at_[centre]) {
        if (const Edge& edge = edges_[id]; edge.callee != centre && edge.for_caller != Cost{})
            callees.push_back({edge.callee, edge.for_caller});
    }
    rank_costs(callees, tree_, metric);
    return callees;
}

Calls calls_of(const CallTree& tree, const std::string& name, Metric metric) {
    const CentreCost subject = find_centre(tree, name);
    const CallGraph graph(tree);
    return {subject, graph.callers_of(subject.centre, metric), graph.callees_of(subject.centre, metric)};
}

}  // namespace heapscope
