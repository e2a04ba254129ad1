// The cells that all tables of cost centres share.
#pragma once

#include <algorithm>

#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] inline double percent(const CallTree& tree, double amount, Metric metric) {
    return tree.total[metric] > 0 ? 100 * amount / tree.total[metric] : 0;
}

[[nodiscard]] inline Value known_if(bool known, double value) { return known ? Value(value) : Value(); }
[[nodiscard]] inline Value share(const CallTree& tree, const Cost& cost, Metric metric) {
    return known_if(metric == Metric::Time || tree.has_allocation, percent(tree, cost[metric], metric));
}
[[nodiscard]] inline Value module_of(const CostCentre& centre) {
    return centre.module == centre.label ? Value() : if_given(centre.module);
}
[[nodiscard]] inline Value entries_of(const CallTree& tree, const Cost& cost) {
    return known_if(tree.has_allocation && tree.has_stacks, cost.entries);
}
[[nodiscard]] inline Value bytes_per_entry(const Cost& cost) {
    return known_if(cost.entries > 0, cost.bytes / std::max(cost.entries, 1.0));
}

}  // namespace heapscope
