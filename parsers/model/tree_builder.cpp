#include "parsers/model/tree_builder.h"

#include <ranges>

#include "parsers/limits.h"

namespace heapscope {

NodeId TreeBuilder::child(NodeId parent, CentreId centre) {
    const auto [entry, added] =
        children_.try_emplace(std::uint64_t{parent} << 32U | centre, static_cast<NodeId>(nodes_.size()));
    if (added) {
        nodes_.push_back({.parent = parent, .centre = centre});
        limits::tree_nodes.enforce(nodes_.size());
    }
    return entry->second;
}

NodeId TreeBuilder::descend(const std::vector<CentreId>& stack) {
    NodeId node = root_node;
    for (const CentreId centre : std::views::reverse(stack)) node = child(node, centre);
    return node;
}

std::vector<NodeId> TreeBuilder::finish(CallTree& tree) {
    // Parents were made before their children, so one pass back gives subtree sizes and one forward gives the ids.
    const auto below_root = nodes_.ids() | std::views::drop(1);
    std::vector<std::uint32_t> sizes(nodes_.size(), 1);
    for (const NodeId node : std::views::reverse(below_root)) sizes[nodes_[node].parent] += sizes[node];

    std::vector<NodeId> new_ids(nodes_.size(), root_node);
    std::vector<std::uint32_t> next_free(nodes_.size(), 1);
    tree.nodes.assign(nodes_.size(), nodes_.front());
    for (const NodeId node : below_root) {
        const NodeId parent = nodes_[node].parent;
        new_ids[node] = NodeId(next_free[parent]);
        next_free[parent] += sizes[node];
        next_free[node] = new_ids[node] + 1;
        tree.nodes[new_ids[node]] = {
            .parent = new_ids[parent], .centre = nodes_[node].centre, .self = nodes_[node].self};
    }
    return new_ids;
}

}  // namespace heapscope
