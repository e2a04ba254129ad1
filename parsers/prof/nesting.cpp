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

void Nesting::recount(Open& open) {
    unexplained_rows_ -= open.is_unexplained ? 1 : 0;
    open.is_unexplained = open.unexplained() > 0;
    unexplained_rows_ += open.is_unexplained ? 1 : 0;
}

NodeId Nesting::add(const ProfRow& row, NodeId id) {
    const std::uint32_t depth = depth_of(row);
    was_trimmed_ = was_trimmed_ || (row.depth == 0 && !path_.empty());
    for (; path_.size() > 1 && path_.back().depth >= depth; path_.pop_back()) {
        if (!path_.back().is_unexplained) continue;
        --unexplained_rows_;
        contradicts_shares_ = true;
    }

    NodeId parent;
    if (!path_.empty()) {
        Open& caller = path_.back();
        ++caller.children;
        parent = caller.node;
        // Nearly every row of a large report rounds to nothing, and changes nothing.
        if (caller.is_unexplained || row.inherited_time_share > 0 || row.inherited_alloc_share > 0) {
            contradicts_shares_ = contradicts_shares_ || !caller.has_room_for(row);
            caller.time_left -= row.inherited_time_share;
            caller.alloc_left -= row.inherited_alloc_share;
            recount(caller);
        }
    }
    Open& open = path_.emplace_back();
    open.depth = depth;
    open.node = id;
    open.time_left = row.inherited_time_share - row.time_share;
    open.alloc_left = row.inherited_alloc_share - row.alloc_share;
    if (open.time_left > 0 || open.alloc_left > 0) recount(open);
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
