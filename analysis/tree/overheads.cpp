#include "analysis/tree/overheads.h"

#include <algorithm>
#include <utility>

namespace heapscope {

bool is_overhead(const CostCentre& centre) {
    const auto is = [&](std::string_view label, std::string_view module) {
        return centre.label == label && centre.module == module;
    };
    return !centre.source.known() && (is("GC", "GC") || is("SYSTEM", "SYSTEM") || is("IDLE", "IDLE") ||
                                      is("OVERHEAD_of", "PROFILING") || is("DONT_CARE", "MAIN"));
}

std::vector<Overhead> set_aside_overheads(CallTree& tree) {
    std::vector<Overhead> overheads;
    std::vector<std::uint32_t> indices(tree.centres.size(), no_id);
    for (const CentreId id : tree.centres.ids()) {
        if (!is_overhead(tree.centres[id])) continue;
        indices[id] = static_cast<std::uint32_t>(overheads.size());
        overheads.push_back({tree.centres[id].label == "OVERHEAD_of" ? "PROFILING" : tree.centres[id].label});
        tree.listed.erase(id);
    }
    if (overheads.empty()) return overheads;
    for (Node& node : tree.nodes) {
        if (indices[node.centre] == no_id) continue;
        overheads[indices[node.centre]].cost += node.self;
        tree.total -= std::exchange(node.self, {});
    }
    std::erase_if(overheads, [](const Overhead& overhead) { return overhead.cost == Cost{}; });
    std::ranges::sort(overheads, {},
                      [](const Overhead& overhead) { return std::pair(-overhead.cost.ticks, overhead.name); });
    return overheads;
}

}  // namespace heapscope
