// Costs by cost centre, and the calls to and from one.
#pragma once

#include "parsers/model/call_tree.h"

namespace heapscope {

struct CentreCost {
    CentreId centre = 0;
    Cost self;
    Cost inherited;  // a recursive cost centre counts once in each stack
};

/// Of every cost centre that was used, apart from remainders.
[[nodiscard]] std::vector<CentreCost> centre_costs(const CallTree& tree);

/// Sorts by falling individual cost, since inherited costs overlap. Ties go by the other costs, then by name.
void rank_costs(std::vector<CentreCost>& costs, const CallTree& tree, Metric metric);

/// The inherited costs of the callers add up to the cost centre's own, and so do its individual cost and its callees'.
struct Calls {
    CentreCost subject;
    std::vector<CentreCost> callers;
    std::vector<CentreCost> callees;
};

/// `name` is a label, `Module.label`, or a source location. Throws, listing the candidates, unless it names just one.
[[nodiscard]] Calls calls_of(const CallTree& tree, const std::string& name, Metric metric);

}  // namespace heapscope
