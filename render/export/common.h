// What the exporters share.
#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <span>

#include "render/export/export.h"

namespace heapscope {

/// Makes whole numbers of estimated costs, such that their sum is still the whole of the estimates.
class Rounder {
public:
    std::int64_t operator()(double cost) {
        if (cost == 0) return 0;
        const double whole = std::floor(cost + owed_ + 0.5);
        owed_ += cost - whole;
        return static_cast<std::int64_t>(whole);
    }

private:
    double owed_ = 0;
};

/// Calls `enter(node)` for each node in order, and `leave()` for the node entered last once its subtree is done.
template <class Enter, class Leave>
void walk(const CallTree& tree, Enter enter, Leave leave) {
    std::vector<NodeId> path;
    std::size_t id = 0;
    for (const Node& node : tree.nodes) {
        for (; !path.empty() && path.back() != node.parent; path.pop_back()) leave();
        path.emplace_back(id++);
        enter(node);
    }
    for (; !path.empty(); path.pop_back()) leave();
}

/// Formats that spell out each stack grow with the square of a tree's depth. Throws if that is too much.
void require_spellable(const StackExport& stacks, std::size_t metrics);

}  // namespace heapscope
