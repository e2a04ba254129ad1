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

std::map<std::string, std::string> keys_by_former_key(const CostMeasurements& costs) {
    std::map<std::string, std::string> keys;
    for (const auto& [key, centre] : costs.centres) {
        if (centre.former) keys[centre.former->text()] = key;
    }
    return keys;
}

}  // namespace

TreeDiff diff_trees(const CallTree& before, const CallTree& now, const CostMeasurements& old_costs, Metric metric,
                    Pruning pruning) {
    const std::map<std::string, std::string> new_keys = keys_by_former_key(old_costs);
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
    std::vector<RunCosts> costs(1);  // by the builder's node
    const auto add = [&](const CallTree& tree, std::size_t side) {
        std::vector<CentreId> centres;
        for (const CostCentre& centre : tree.centres) centres.push_back(centre_of(centre));
        const double scale = metric == Metric::Time ? tree.tick : 1;
        std::vector<NodeId> merged;
        for (const Node& node : tree.nodes) {
            const NodeId id = merged.emplace_back(
                merged.empty() ? root_node : builder.child(merged[node.parent], centres[node.centre]));
            costs.resize(std::max<std::size_t>(costs.size(), id + 1));
            node_centres.resize(costs.size(), centres[node.centre]);
            costs[id].at(side) += node.self[metric] * scale;
        }
    };
    add(before, 0);
    const std::size_t first_new = costs.size();
    add(now, 1);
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
