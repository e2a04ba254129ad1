// Gives each object one keeper, out of all that point to it, and finds its dominator.
#pragma once

#include <vector>

#include "parsers/model/snapshot.h"

namespace heapscope {

struct Reference {
    ObjectId from = 0;
    ObjectId to = 0;
    bool is_passing = false;  // from running code to what a mutable cell or a top-level value stores
};

/// Dominators alone do not say who holds what. While a thread updates a map, its stack points into that map, and the
/// map falls apart into pieces that only the root dominates. So passing references come last, and a structure that is
/// reached in two ways goes whole to the first.
struct Ownership {
    std::vector<ObjectId> keeper;  // none for a root
    /// The roots, and the objects that have several parents or lead to such. Each comes after its keeper. All other
    /// objects hang from these in plain trees, and have higher numbers than their keepers.
    std::vector<ObjectId> tangled;
    std::vector<ObjectId>
        dominator;  // of each of those, when passing references are left out; none for the roots as a whole
    std::vector<bool> is_tangled;             // by object
    std::vector<Reference> other_references;  // those that are not from the keeper

    /// Calls `visit` with every object, after its keeper.
    template <class Visit>
    void from_the_roots(Visit visit) const {
        for (const ObjectId object : tangled) visit(object);
        for (ObjectId object = 0; object < keeper.size(); ++object) {
            if (!is_tangled[object]) visit(object);
        }
    }

    /// Calls `visit` with every object, before its keeper.
    template <class Visit>
    void towards_the_roots(Visit visit) const {
        for (auto object = static_cast<ObjectId>(keeper.size()); object-- > 0;) {
            if (!is_tangled[object]) visit(object);
        }
        for (std::size_t i = tangled.size(); i-- > 0;) visit(tangled[i]);
    }
};

[[nodiscard]] Ownership find_ownership(const ObjectGraph& graph, const ObjectKinds& kinds);

}  // namespace heapscope
