#include "analysis/tree/prepare.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/heap/grouping.h"
#include "analysis/stable_key.h"
#include "parsers/error.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

constexpr std::string_view remainder_source = "<remainder>";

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
    for (NodeId id = 0; id < tree.nodes.size(); ++id) {
        count(parts[id], tree.nodes[id].self[metric], false);
        if (id > 0) count(parts[tree.nodes[id].parent], tree.printed_inherited[id][metric], true);
    }

    const double rounding = 0.0005 * tree.total[metric];
    const auto adjusted = [](double part, const Parts& of) { return part > 0 ? (part + of.shift) * of.scale : 0; };
    for (NodeId id = 0; id < tree.nodes.size(); ++id) {
        Node& node = tree.nodes[id];
        Parts& own = parts[id];
        const double budget =
            id == 0 ? tree.total[metric] : adjusted(tree.printed_inherited[id][metric], parts[node.parent]);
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

void settle_rounding(CallTree& tree) {
    std::vector<Cost> unexplained(tree.nodes.size());
    for (const Metric metric : {Metric::Time, Metric::Allocation}) share_out(tree, metric, unexplained);
    tree.printed_inherited = {};

    const CentreId hidden = tree.add_centre(remainder_centre("(hidden by rounding)"));
    std::deque<Node> nodes;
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

/// Relabels each node by `centres`. One that maps to `no_id`, or to its parent's centre, merges into its parent.
void relabel(CallTree& tree, const std::vector<CentreId>& centres) {
    std::vector<NodeId> new_ids;
    NodeId count = 0;
    for (Node node : tree.nodes) {
        const bool is_root = new_ids.empty();
        const CentreId centre = centres[node.centre];
        if (!is_root) node.parent = new_ids[node.parent];
        if (!is_root && (centre == no_id || centre == tree.nodes[node.parent].centre)) {
            tree.nodes[node.parent].self += centre == no_id ? Cost{node.self.ticks, node.self.bytes} : node.self;
            if (centre == no_id) tree.total.entries -= node.self.entries;  // entries of a library are not the caller's
            new_ids.push_back(node.parent);
        } else {
            if (centre != no_id) node.centre = centre;
            tree.nodes[count] = node;
            new_ids.push_back(count++);
        }
    }
    tree.nodes.resize(count);
}

bool is_overhead(const CostCentre& centre) {
    const auto is = [&](std::string_view label, std::string_view module) {
        return centre.label == label && centre.module == module;
    };
    return !centre.has_source() && (is("GC", "GC") || is("SYSTEM", "SYSTEM") || is("IDLE", "IDLE") ||
                                    is("OVERHEAD_of", "PROFILING") || is("DONT_CARE", "MAIN"));
}

}  // namespace

CostCentre remainder_centre(std::string label) { return {std::move(label), "", std::string(remainder_source)}; }

bool is_remainder(const CostCentre& centre) { return centre.source == remainder_source; }

void settle(CallTree& tree) {
    if (tree.rounded) settle_rounding(tree);
    Cost sum;
    for (const Node& node : tree.nodes) sum += node.self;
    const Cost missing{std::max(0.0, tree.total.ticks - sum.ticks), std::max(0.0, tree.total.bytes - sum.bytes)};
    if (!tree.rounded && missing != Cost{})
        tree.nodes.push_back(
            {.parent = 0, .centre = tree.add_centre(remainder_centre("(lost from the report)")), .self = missing});
    tree.total = tree.rounded ? Cost{tree.total.ticks, tree.total.bytes, sum.entries} : sum += missing;
}

std::vector<Overhead> set_aside_overheads(CallTree& tree) {
    std::vector<Overhead> overheads;
    std::vector<std::uint32_t> places(tree.centres.size(), no_id);
    for (CentreId id = 0; id < tree.centres.size(); ++id) {
        if (!is_overhead(tree.centres[id])) continue;
        places[id] = static_cast<std::uint32_t>(overheads.size());
        overheads.push_back({tree.centres[id].label == "OVERHEAD_of" ? "PROFILING" : tree.centres[id].label});
        tree.listed.erase(id);
    }
    if (overheads.empty()) return overheads;
    for (Node& node : tree.nodes) {
        if (places[node.centre] == no_id) continue;
        overheads[places[node.centre]].cost += node.self;
        tree.total -= std::exchange(node.self, {});
    }
    std::erase_if(overheads, [](const Overhead& overhead) { return overhead.cost == Cost{}; });
    std::ranges::sort(overheads, {},
                      [](const Overhead& overhead) { return std::pair(-overhead.cost.ticks, overhead.name); });
    return overheads;
}

void charge_to_own_modules(CallTree& tree, const std::vector<std::string>& patterns) {
    if (patterns.empty()) return;
    const Filter own{.include = patterns};
    std::vector<CentreId> centres;
    bool any_own = false;
    for (const CostCentre& centre : tree.centres) {
        const bool is_own = own.passes({centre.module, centre.has_source() ? centre.source : ""});
        any_own = any_own || is_own;
        centres.push_back(is_own || is_overhead(centre) || (is_remainder(centre) && !tree.rounded)
                              ? static_cast<CentreId>(centres.size())
                              : no_id);
    }
    if (!any_own) throw Error("--own {}: no module or source path in the report matches this", patterns.front());
    relabel(tree, centres);
    tree.listed.clear();
}

void group_centres(CallTree& tree, Breakdown by) {
    if (by == Breakdown::CostCentre || by == Breakdown::Stack || by == Breakdown::Source) return;
    if (!can_group_centres(by))
        throw Error("--by {}: a time profile does not record that; it can give --by module and --by file",
                    option_word(by));

    std::map<std::string_view, std::string_view> module_files;  // for a CAF, whose own source is <entire-module>
    for (const CostCentre& centre : tree.centres) {
        if (centre.has_source()) module_files.emplace(centre.module, file_of(centre.source));
    }
    if (by == Breakdown::File && module_files.empty())
        throw Error("--by file: this report has no source locations; it can give --by module");

    NameTable names;
    std::vector<CostCentre> groups;
    std::vector<CentreId> centres;
    for (const CostCentre& centre : tree.centres) {
        const auto file = module_files.find(centre.module);
        const CostCentre group =
            is_remainder(centre) || is_overhead(centre) ? centre
            : by == Breakdown::Module                   ? CostCentre{centre.module, centre.module}
            : centre.has_source()                       ? CostCentre{std::string(file_of(centre.source))}
                                  : CostCentre{file == module_files.end() ? "(no source)" : std::string(file->second)};
        if (centres.emplace_back(names.intern(group.identity())) == groups.size()) groups.push_back(group);
    }

    // A group's best figure is the sum of its members' best figures.
    std::map<CentreId, Cost> listed;
    if (!tree.listed.empty()) {
        for (const auto& [centre, cost] : tree.listed) listed[centres[centre]] += cost;
        for (const Node& node : tree.nodes) {
            if (!tree.listed.contains(node.centre)) listed[centres[node.centre]] += node.self;
        }
    }
    relabel(tree, centres);
    tree.centres = std::move(groups);
    tree.listed = std::move(listed);
}

bool passes(const Filter& filter, const CostCentre& centre) {
    return filter.empty() || filter.passes({centre.label, centre.module, centre.qualified(), centre.source});
}

void filter_stacks(CallTree& tree, const Filter& filter) {
    if (filter.empty()) return;
    enum class State : std::uint8_t { Undecided, Included, Excluded };  // a stack has the highest of its frames'
    const Filter included{.include = filter.include};
    const Filter not_excluded{.exclude = filter.exclude};
    std::vector<State> of_centre;
    for (const CostCentre& centre : tree.centres)
        of_centre.push_back(!passes(not_excluded, centre) ? State::Excluded
                            : passes(included, centre)    ? State::Included
                                                          : State::Undecided);

    std::vector<State> of_node;
    Cost rest;
    for (Node& node : tree.nodes) {
        const State state =
            std::max(of_centre[node.centre], node.parent == no_id ? State::Undecided : of_node[node.parent]);
        of_node.push_back(state);
        if (state != State::Included) rest += std::exchange(node.self, {});
    }
    tree.nodes.push_back({.parent = 0, .centre = tree.add_centre(remainder_centre("(filtered out)")), .self = rest});
}

}  // namespace heapscope
