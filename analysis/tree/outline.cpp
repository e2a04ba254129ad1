#include "analysis/tree/outline.h"

#include <algorithm>
#include <ranges>

namespace heapscope {
namespace {

struct Subtree {
    double ticks = 0;
    double bytes = 0;
};

}  // namespace

Outline outline_of(const CallTree& tree, std::size_t most_stacks) {
    std::vector<Subtree> subtrees(tree.nodes.size());
    std::size_t id = tree.nodes.size();
    for (const Node& node : std::views::reverse(tree.nodes)) {
        Subtree& subtree = subtrees[--id];
        subtree = {subtree.ticks + node.self.ticks, subtree.bytes + node.self.bytes};
        if (id > 0)
            subtrees[node.parent] = {subtrees[node.parent].ticks + subtree.ticks,
                                     subtrees[node.parent].bytes + subtree.bytes};
    }
    const auto weight = [&, root = subtrees.front()](const Subtree& subtree) {
        return subtree.ticks / std::max(root.ticks, 1.0) + subtree.bytes / std::max(root.bytes, 1.0);
    };
    double too_light = 0;
    if (subtrees.size() > most_stacks) {
        // Each stack that stays may need a second one, for the sum of its light children.
        std::vector<double> weights;
        for (const Subtree& subtree : subtrees) weights.push_back(weight(subtree));
        const auto cut = weights.begin() + static_cast<std::ptrdiff_t>(most_stacks / 2);
        std::ranges::nth_element(weights, cut, std::greater{});
        if (std::ranges::count_if(weights, [](double each) { return each > 0; }) >
            static_cast<std::ptrdiff_t>(most_stacks))
            too_light = *cut;
    }

    Outline outline;
    const auto add = [&](CentreId centre, std::size_t depth, const Subtree& own) {
        outline.centres.push_back(centre);
        outline.depths.push_back(static_cast<std::uint32_t>(depth));
        outline.ticks.push_back(own.ticks);
        outline.bytes.push_back(own.bytes);
    };
    struct Open {
        NodeId node;
        Subtree light;
    };
    std::vector<Open> path;
    const auto leave = [&] {
        if (weight(path.back().light) > 0) add({}, path.size(), path.back().light);
        path.pop_back();
    };
    const auto is_kept = [&](std::size_t node) { return node == root_node || weight(subtrees[node]) > too_light; };
    for (const Node& node : tree.nodes) {
        const std::size_t index = id++;
        if (index > 0 && !is_kept(node.parent)) continue;
        while (!path.empty() && path.back().node != node.parent) leave();
        if (is_kept(index)) {
            add(node.centre, path.size(), {node.self.ticks, node.self.bytes});
            path.push_back({NodeId(index)});
        } else {
            Subtree& light = path.back().light;
            light = {light.ticks + subtrees[index].ticks, light.bytes + subtrees[index].bytes};
        }
    }
    while (!path.empty()) leave();
    return outline;
}

}  // namespace heapscope
