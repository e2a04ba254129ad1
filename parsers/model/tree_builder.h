// Builds a call tree from stacks that come in any order.
#pragma once

#include <tsl/robin_map.h>

#include "parsers/model/call_tree.h"
#include "parsers/model/name_table.h"

namespace heapscope {

class TreeBuilder {
public:
    explicit TreeBuilder(CentreId root_centre) : nodes_{{.centre = root_centre}} {}

    /// Made if it is not there yet.
    NodeId child(NodeId parent, CentreId centre);
    /// The same for a whole stack, given innermost first and without the root.
    NodeId descend(const std::vector<CentreId>& stack);
    Cost& self(NodeId node) { return nodes_[node].self; }

    /// Moves the nodes into `tree`, in pre-order, and returns the id that each has there.
    std::vector<NodeId> finish(CallTree& tree);

private:
    Indexed<std::vector<Node>> nodes_;
    tsl::robin_map<std::uint64_t, NodeId, MixedBits> children_;
};

}  // namespace heapscope
