// Finds the parent of each row of a report's tree, and checks that against the inherited costs that the rows print.
#pragma once

#include <algorithm>
#include <vector>

#include "parsers/prof/row.h"

namespace heapscope {

class Nesting {
public:
    /// Returns the parent of the row, which becomes the node `id`.
    NodeId add(const ProfRow& row, NodeId id);

    /// Whether the rows so far leave room for one that inherits so much, at its depth.
    [[nodiscard]] bool has_room_for(const ProfRow& row) const;
    /// The share of the total that the last row and its callers inherit, and that no row so far explains.
    [[nodiscard]] double unexplained_share() const;
    [[nodiscard]] bool is_explained() const { return unexplained_rows_ == 0; }
    /// Whether the rows had no indentation, and what they inherit shows that their depths could not be recovered.
    [[nodiscard]] bool is_lost() const { return was_trimmed_ && contradicts_shares_; }

private:
    /// A row that can still get children. Shares are in tenths of a percent.
    struct Open {
        std::uint32_t depth = 0;
        NodeId node;
        int time_left = 0;
        int alloc_left = 0;
        int children = 0;
        bool is_unexplained = false;

        /// Each printed share can be off by half a tenth.
        [[nodiscard]] int slack() const { return (children + 2) / 2; }
        [[nodiscard]] int unexplained() const {
            return std::max(time_left, alloc_left) > slack() ? std::max(time_left, alloc_left) : 0;
        }
        [[nodiscard]] bool has_room_for(const ProfRow& row) const {
            return row.inherited_time_share <= time_left + slack() + 1 &&
                   row.inherited_alloc_share <= alloc_left + slack() + 1;
        }
    };

    [[nodiscard]] std::uint32_t depth_of(const ProfRow& row) const;
    void recount(Open& open);

    std::vector<Open> path_;
    int unexplained_rows_ = 0;  // on the path
    bool was_trimmed_ = false;
    bool contradicts_shares_ = false;
};

}  // namespace heapscope
