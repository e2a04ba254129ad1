#include "analysis/tree/filter.h"

#include <algorithm>
#include <utility>

namespace heapscope {

void filter_stacks(CallTree& tree, const Filter& filter) {
    if (filter.empty()) return;
    enum class State : std::uint8_t { Undecided, Included, Excluded };  // a stack has the highest of its frames'
    const Filter included{.include = filter.include};
    const Filter not_excluded{.exclude = filter.exclude};
    std::vector<State> of_centre;
    for (const CostCentre& centre : tree.centres) {
        const State unless_excluded = passes(included, centre) ? State::Included : State::Undecided;
        of_centre.push_back(passes(not_excluded, centre) ? unless_excluded : State::Excluded);
    }

    tree.listed.clear();  // those figures are of all stacks

    std::vector<State> of_node;
    Cost rest;
    for (Node& node : tree.nodes) {
        const State state =
            std::max(of_centre[node.centre], node.parent == no_id ? State::Undecided : of_node[node.parent]);
        of_node.push_back(state);
        if (state != State::Included) rest += std::exchange(node.self, {});
    }
    tree.nodes.push_back(
        {.parent = root_node, .centre = tree.centres.add(CostCentre::remainder("(filtered out)")), .self = rest});
}

}  // namespace heapscope
