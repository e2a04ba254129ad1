#include "analysis/compare/tree_diff.h"

#include <array>

#include "analysis/stable_key.h"
#include "parsers/model/tree_builder.h"

namespace heapscope {

namespace {

using RunCosts = std::array<double, 2>;  // in the old run and the new

/// What a function lost under its old callers and has under new ones has only moved, so its old cost moves with it.
void follow_new_callers(std::vector<RunCosts>& costs, const std::vector<CentreId>& centres, std::size_t first_new,
                        std::size_t centre_count) {
    std::vector<double> lost(centre_count);
    std::vector<double> found(centre_count);
    for (std::size_t id = 0; id < costs.size(); ++id) {
        const auto [before, now] = costs[id];
        (id < first_new ? lost : found)[centres[id]] += id < first_new ? std::max(0.0, before - now) : now;
    }
    for (std::size_t id = 0; id < costs.size(); ++id) {
        auto& [before, now] = costs[id];
        const CentreId centre = centres[id];
        const double moved = std::min(lost[centre], found[centre]);
        if (moved == 0) continue;
        before +=
            id < first_new ? -std::max(0.0, before - now) * (moved / lost[centre]) : now * (moved / found[centre]);
    }
}

}  // namespace

TreeDiff diff_trees(const CallTree& before, const CallTree& now, const CostMeasurements& old_costs, Metric metric,
                    Pruning pruning) {
    std::map<std::string, std::string> new_keys;
    for (const auto& [key, centre] : old_costs.centres) {
        if (centre.former) new_keys[centre.former->text()] = key;
    }
    TreeDiff diff;
    NameTable keys;
    const auto centre_of = [&](const CostCentre& centre) {
        const std::string key = stable_key(centre);
        const CentreId id(keys.intern(new_keys.contains(key) ? new_keys.at(key) : key));
        if (id == diff.tree.centres.size()) diff.tree.centres.add(centre);
        return id;
    };
    for (const CostCentre& centre : now.centres) centre_of(centre);  // so that each is shown by its new name
    std::vector<CentreId> node_centres{centre_of(now.centres[now.nodes.front().centre])};
    TreeBuilder builder(node_centres.front());
    std::size_t first_new = 0;
    std::vector<RunCosts> costs(1);  // by the builder's node
    for (std::size_t side = 0; side < 2; ++side) {
        const CallTree& tree = side == 0 ? before : now;
        std::vector<CentreId> centres;
        for (const CostCentre& centre : tree.centres) centres.push_back(centre_of(centre));
        first_new = costs.size();
        std::vector<NodeId> merged;
        for (const Node& node : tree.nodes) {
            const NodeId id = merged.emplace_back(
                merged.empty() ? root_node : builder.child(merged[node.parent], centres[node.centre]));
            if (id == costs.size()) {
                costs.emplace_back();
                node_centres.push_back(centres[node.centre]);
            }
            costs[id].at(side) += node.self[metric] * (metric == Metric::Time ? tree.tick : 1);
        }
    }
    follow_new_callers(costs, node_centres, first_new, diff.tree.centres.size());
    for (std::size_t id = 0; id < costs.size(); ++id)
        builder.self(NodeId(id))[metric] = std::max(costs[id][0], costs[id][1]);
    const std::vector<NodeId> new_ids = builder.finish(diff.tree);

    std::vector<double> changes(costs.size());
    for (std::size_t id = 0; id < costs.size(); ++id) changes[new_ids[id]] = costs[id][1] - costs[id][0];
    for (std::size_t id = changes.size() - 1; id > 0; --id) changes[diff.tree.nodes[NodeId(id)].parent] += changes[id];
    diff.frames = frames_of(diff.tree, metric, Direction::TopDown, pruning);
    for (const Frame& frame : diff.frames) diff.changes.push_back(frame.node == no_id ? 0 : changes[frame.node]);
    return diff;
}

}  // namespace heapscope
