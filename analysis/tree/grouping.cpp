#include "analysis/tree/grouping.h"

#include "analysis/own_code.h"
#include "analysis/pattern.h"
#include "analysis/tree/overheads.h"
#include "parsers/error.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

/// Relabels each node by `centres`. One that maps to `no_id`, or to its parent's centre, merges into its parent.
void relabel(CallTree& tree, const std::vector<CentreId>& centres) {
    std::vector<NodeId> new_ids;
    std::size_t count = 0;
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
            tree.nodes[new_ids.emplace_back(count++)] = node;
        }
    }
    tree.nodes.resize(count);
}

/// For a CAF, whose own source is <entire-module>.
using ModuleFiles = std::map<std::string_view, std::string_view>;

CostCentre group_of(const CostCentre& centre, Breakdown by, const ModuleFiles& module_files) {
    if (centre.is_remainder || is_overhead(centre)) return centre;
    if (by == Breakdown::Module) return {centre.module, centre.module};
    if (centre.source.known()) return {std::string(centre.source.file())};
    const auto file = module_files.find(centre.module);
    return {file == module_files.end() ? "(no source)" : std::string(file->second)};
}

}  // namespace

void charge_to_own_modules(CallTree& tree, const std::vector<std::string>& patterns) {
    if (patterns.empty()) return;
    const OwnCode own{patterns};
    std::vector<CentreId> centres;
    bool any_own = false;
    for (const CostCentre& centre : tree.centres) {
        const bool is_own = own.includes("", centre.module, centre.source);
        any_own = any_own || is_own;
        centres.push_back(is_own || is_overhead(centre) || (centre.is_remainder && !tree.rounded)
                              ? static_cast<CentreId>(centres.size())
                              : CentreId());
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

    ModuleFiles module_files;
    for (const CostCentre& centre : tree.centres) {
        if (centre.source.known()) module_files.emplace(centre.module, centre.source.file());
    }
    if (by == Breakdown::File && module_files.empty())
        throw Error("--by file: this report has no source locations; it can give --by module");

    NameTable names;
    Indexed<std::vector<CostCentre>> groups;
    std::vector<CentreId> centres;
    for (const CostCentre& centre : tree.centres) {
        const CostCentre group = group_of(centre, by, module_files);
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

}  // namespace heapscope
