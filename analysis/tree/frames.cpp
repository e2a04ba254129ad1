#include "analysis/tree/frames.h"

#include <algorithm>
#include <ranges>

namespace heapscope {
namespace {

/// A node of the tree, and how much of a frame's cost it carries.
struct Part {
    NodeId node;
    double cost;
};

/// A frame, and the nodes that were merged into it.
struct Group {
    Frame frame;
    std::vector<Part> parts;
};

class Expander {
public:
    Expander(const CallTree& tree, Metric metric, Direction direction)
        : tree_(tree), metric_(metric), direction_(direction), positions_(tree.centres.size(), no_id) {
        if (direction == Direction::BottomUp) return;
        subtrees_.resize(tree.nodes.size());
        std::size_t id = tree.nodes.size();
        for (const Node& node : std::views::reverse(tree.nodes)) {
            Subtree& subtree = subtrees_[--id];
            subtree.cost += node.self[metric];
            ++subtree.size;
            if (id == 0) break;
            subtrees_[node.parent].cost += subtree.cost;
            subtrees_[node.parent].size += subtree.size;
        }
    }

    [[nodiscard]] Group root() const {
        if (direction_ == Direction::BottomUp) return {{.total = tree_.total[metric_]}, {}};
        return {{.centre = tree_.nodes.front().centre, .total = subtrees_.front().cost, .node = root_node},
                {{root_node, subtrees_.front().cost}}};
    }

    /// The frames one level deeper, largest first. It also sets the group's own cost.
    std::vector<Group> expand(Group& group) {
        std::vector<Group> next;
        const auto add = [&](NodeId node, double cost) {
            if (cost <= 0) return;
            const CentreId centre = tree_.nodes[node].centre;
            if (positions_[centre] == no_id) {
                positions_[centre] = static_cast<std::uint32_t>(next.size());
                next.push_back({{.centre = centre, .depth = group.frame.depth + 1, .node = node}, {}});
            }
            Group& into = next[positions_[centre]];
            into.frame.total += cost;
            into.parts.push_back({node, cost});
        };
        if (direction_ == Direction::BottomUp && group.frame.depth == 0) {
            std::size_t id = 0;
            for (const Node& node : tree_.nodes) add(NodeId(id++), node.self[metric_]);
        }
        for (const auto [node, cost] : group.parts) {
            if (direction_ == Direction::TopDown) {
                group.frame.self += tree_.nodes[node].self[metric_];
                for (std::size_t child = node + 1; child < node + subtrees_[node].size; child += subtrees_[child].size)
                    add(NodeId(child), subtrees_[child].cost);
            } else if (node == root_node) {
                group.frame.self += cost;
            } else {
                add(tree_.nodes[node].parent, cost);
            }
        }
        for (const Group& each : next) positions_[each.frame.centre] = no_id;
        std::ranges::sort(next, {}, [](const Group& each) { return std::pair(-each.frame.total, each.frame.centre); });
        return next;
    }

private:
    struct Subtree {
        double cost = 0;
        std::uint32_t size = 0;
    };

    const CallTree& tree_;
    Metric metric_;
    Direction direction_;
    std::vector<Subtree> subtrees_;
    std::vector<std::uint32_t> positions_;  // by centre, while one group is expanded
};

}  // namespace

std::vector<Frame> frames_of(const CallTree& tree, Metric metric, Direction direction, Pruning pruning) {
    Expander expander(tree, metric, direction);
    std::vector<Group> pending{expander.root()};
    const double least = pruning.least_share * pending.front().frame.total;
    std::vector<Frame> frames;
    while (!pending.empty()) {
        Group group = std::move(pending.back());
        pending.pop_back();
        std::vector<Group> next = group.frame.merged > 0 ? std::vector<Group>{} : expander.expand(group);
        frames.push_back(group.frame);

        Frame rest{.depth = group.frame.depth + 1};
        for (; !next.empty() && (next.back().frame.total < least || rest.depth >= pruning.most_depth);
             next.pop_back()) {
            rest.self = rest.total += next.back().frame.total;
            ++rest.merged;
        }
        if (rest.merged > 0) pending.push_back({rest, {}});
        std::ranges::move(std::views::reverse(next), std::back_inserter(pending));
    }
    return frames;
}

std::vector<Frame> hottest_path(const CallTree& tree, Metric metric) {
    Expander expander(tree, metric, Direction::TopDown);
    std::vector<Frame> path;
    for (Group group = expander.root(); group.frame.total > 0;) {
        std::vector<Group> next = expander.expand(group);
        path.push_back(group.frame);
        std::erase_if(next, [&](const Group& each) { return tree.centres[each.frame.centre].is_remainder; });
        if (next.empty() || next.front().frame.total < group.frame.self) break;
        group = std::move(next.front());
    }
    return path;
}

}  // namespace heapscope
