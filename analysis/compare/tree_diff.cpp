#include "analysis/compare/tree_diff.h"

#include <array>

#include "analysis/stable_key.h"
#include "parsers/model/tree_builder.h"

namespace heapscope {

TreeDiff diff_trees(const CallTree& before, const CallTree& now, Metric metric, Pruning pruning) {
    TreeDiff diff;
    NameTable keys;
    const auto centre_of = [&](const CostCentre& centre) {
        const CentreId id(keys.intern(stable_key(centre)));
        if (id == diff.tree.centres.size()) diff.tree.centres.add(centre);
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
            const NodeId id = merged.emplace_back(
                merged.empty() ? root_node : builder.child(merged[node.parent], centres[node.centre]));
            if (id == costs.size()) costs.emplace_back();
            costs[id].at(side) += node.self[metric] * (metric == Metric::Time ? tree.tick : 1);
        }
    }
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
