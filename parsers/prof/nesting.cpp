#include "parsers/prof/nesting.h"

#include "parsers/limits.h"

namespace heapscope {

std::uint32_t Nesting::depth_of(const ProfRow& row) const {
    if (path_.empty()) return 0;
    if (row.depth == 0) return std::max(1U, row.shift);  // only the root has no indentation
    if (row.depth != no_id) return row.depth;
    const auto parent =
        std::find_if(path_.rbegin(), path_.rend() - 1, [&](const Open& open) { return open.has_room_for(row); });
    return parent->depth + 1;
}

NodeId Nesting::add(const ProfRow& row, NodeId id) {
    const std::uint32_t depth = depth_of(row);
    was_trimmed_ = was_trimmed_ || (row.depth == 0 && !path_.empty());
    for (; path_.size() > 1 && path_.back().depth >= depth; path_.pop_back()) {
        if (path_.back().unexplained() == 0) continue;
        --unexplained_rows_;
        contradicts_shares_ = true;
    }

    NodeId parent;
    if (!path_.empty()) {
        Open& caller = path_.back();
        contradicts_shares_ = contradicts_shares_ || !caller.has_room_for(row);
        unexplained_rows_ -= caller.unexplained() > 0 ? 1 : 0;
        caller.time_left -= row.inherited_time_share;
        caller.alloc_left -= row.inherited_alloc_share;
        ++caller.children;
        unexplained_rows_ += caller.unexplained() > 0 ? 1 : 0;
        parent = caller.node;
    }
    path_.push_back(
        {depth, id, row.inherited_time_share - row.time_share, row.inherited_alloc_share - row.alloc_share});
    unexplained_rows_ += path_.back().unexplained() > 0 ? 1 : 0;
    limits::tree_depth.enforce(path_.size());
    return parent;
}

bool Nesting::has_room_for(const ProfRow& row) const {
    const auto deeper = std::ranges::lower_bound(path_, depth_of(row), {}, &Open::depth);
    return deeper == path_.begin() || (deeper - 1)->has_room_for(row);
}

double Nesting::unexplained_share() const {
    double tenths = 0;
    for (const Open& open : path_) tenths += open.unexplained();
    return tenths / 1000;
}

}  // namespace heapscope
