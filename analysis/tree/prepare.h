// Turns a tree as it was read into one whose nodes add up to its total, and reshapes it as the options ask.
#pragma once

#include "analysis/pattern.h"
#include "parsers/model/call_tree.h"
#include "parsers/model/heap.h"

namespace heapscope {

/// Afterwards the nodes sum to the total. Rounded costs are moved within their rounding to agree with the printed
/// inherited costs, and what no row shows goes into frames that say so. Every other function expects this first.
void settle(CallTree& tree);

/// A made-up cost centre, to hold cost that belongs to no shown one.
[[nodiscard]] CostCentre remainder_centre(std::string label);
[[nodiscard]] bool is_remainder(const CostCentre& centre);

struct Overhead {
    std::string name;
    Cost cost;
};

/// Takes GC, SYSTEM, IDLE and the profiler's own cost out of the nodes and the total, as `-p` does and `-pa` does not.
std::vector<Overhead> set_aside_overheads(CallTree& tree);

/// Charges the cost of other modules to the nearest caller in a module that matches one of `patterns`.
void charge_to_own_modules(CallTree& tree, const std::vector<std::string>& patterns);

[[nodiscard]] constexpr bool can_group_centres(Breakdown by) {
    return by == Breakdown::Module || by == Breakdown::File;
}
/// Makes each module, or each source file, one cost centre. Other breakdowns of a tree are refused.
void group_centres(CallTree& tree, Breakdown by);

[[nodiscard]] bool passes(const Filter& filter, const CostCentre& centre);

/// Keeps the stacks that hold an included cost centre and no excluded one. The rest become one frame.
void filter_stacks(CallTree& tree, const Filter& filter);

}  // namespace heapscope
