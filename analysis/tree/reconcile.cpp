#include "analysis/tree/reconcile.h"

#include <algorithm>

namespace heapscope {
namespace {

/// Shares each node's inherited cost out among itself and its children, from the root down.
/// `unexplained` gets the part of each that none of them accounts for.
void share_out(CallTree& tree, Metric metric, std::vector<Cost>& unexplained) {
    struct Parts {
        double sum = 0;
        int shown = 0;  // those not printed as 0.0
        bool any_hidden = false;
        double shift = 0;  // for each shown part
        double scale = 1;
    };
    std::vector<Parts> parts(tree.nodes.size());
    const auto count = [](Parts& into, double part, bool is_child) {
        into.sum += part;
        into.shown += part > 0 ? 1 : 0;
        into.any_hidden = into.any_hidden || (is_child && part == 0);
    };
    for (const NodeId id : tree.nodes.ids()) {
        count(parts[id], tree.nodes[id].self[metric], false);
        if (id != root_node) count(parts[tree.nodes[id].parent], tree.printed_inherited[id][metric], true);
    }

    const double rounding = 0.0005 * tree.total[metric];
    const auto adjusted = [](double part, const Parts& of) { return part > 0 ? (part + of.shift) * of.scale : 0; };
    for (const NodeId id : tree.nodes.ids()) {
        Node& node = tree.nodes[id];
        Parts& own = parts[id];
        const double budget =
            id == root_node ? tree.total[metric] : adjusted(tree.printed_inherited[id][metric], parts[node.parent]);
        const double gap = budget - own.sum;
        if (own.shown > 0 && (gap < 0 || (!own.any_hidden && gap <= 2 * rounding * own.shown))) {
            own.shift = std::max(gap / own.shown, -rounding);
            own.scale = budget / (own.sum + own.shift * own.shown);
        } else {
            unexplained[id][metric] = gap;
        }
        node.self[metric] = adjusted(node.self[metric], own);
    }
}

void reconcile_rounding(CallTree& tree) {
    std::vector<Cost> unexplained(tree.nodes.size());
    for (const Metric metric : {Metric::Time, Metric::Allocation}) share_out(tree, metric, unexplained);
    tree.printed_inherited = {};

    const CentreId hidden = tree.centres.add(CostCentre::remainder("(hidden by rounding)"));
    Indexed<std::deque<Node>> nodes;
    std::vector<NodeId> new_ids;
    for (; !tree.nodes.empty(); tree.nodes.pop_front()) {
        const Cost& gap = unexplained[new_ids.size()];
        const NodeId id = new_ids.emplace_back(static_cast<NodeId>(nodes.size()));
        Node& node = nodes.emplace_back(tree.nodes.front());
        if (node.parent != no_id) node.parent = new_ids[node.parent];
        if (gap.ticks > 1e-6 || gap.bytes > 1e-3) nodes.push_back({.parent = id, .centre = hidden, .self = gap});
    }
    tree.nodes = std::move(nodes);
}

}  // namespace

void reconcile(CallTree& tree) {
    if (tree.rounded) reconcile_rounding(tree);
    Cost sum;
    for (const Node& node : tree.nodes) sum += node.self;
    const Cost missing{std::max(0.0, tree.total.ticks - sum.ticks), std::max(0.0, tree.total.bytes - sum.bytes)};
    if (!tree.rounded && missing != Cost{})
        tree.nodes.push_back({.parent = root_node,
                              .centre = tree.centres.add(CostCentre::remainder("(lost from the report)")),
                              .self = missing});
    tree.total = tree.rounded ? Cost{tree.total.ticks, tree.total.bytes, sum.entries} : sum += missing;
}

}  // namespace heapscope
