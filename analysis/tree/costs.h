// Costs by cost centre, and the calls to and from one.
#pragma once

#include "parsers/model/call_tree.h"

namespace heapscope {

struct CentreCost {
    CentreId centre;
    Cost self;
    Cost inherited;  // a recursive cost centre counts once in each stack
};

/// Of every cost centre that was used, apart from remainders.
[[nodiscard]] std::vector<CentreCost> centre_costs(const CallTree& tree);

/// Sorts by falling individual cost, since inherited costs overlap. Ties go by the other costs, then by name.
void rank_costs(std::vector<CentreCost>& costs, const CallTree& tree, Metric metric);

/// Who calls whom, and at what cost. Under recursion each stack counts once: for the caller of the outermost frame,
/// and for the callee of the innermost. So a cost centre's callers add up to its inherited cost, and so do its own
/// cost and its callees'.
class CallGraph {
public:
    struct Edge {
        CentreId caller;
        CentreId callee;
        Cost for_callee;
        Cost for_caller;
    };

    explicit CallGraph(const CallTree& tree);

    [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }

    // Costliest first.
    [[nodiscard]] std::vector<CentreCost> callers_of(CentreId centre, Metric metric) const;
    [[nodiscard]] std::vector<CentreCost> callees_of(CentreId centre, Metric metric) const;

private:
    const CallTree& tree_;
    std::vector<Edge> edges_;
    std::vector<std::vector<std::uint32_t>> edges_at_;  // by centre, at either end
};

struct Calls {
    CentreCost subject;
    std::vector<CentreCost> callers;
    std::vector<CentreCost> callees;
};

/// `name` is a label, `Module.label`, or a source location. Throws, listing the candidates, unless it names just one.
[[nodiscard]] Calls calls_of(const CallTree& tree, const std::string& name, Metric metric);

}  // namespace heapscope
