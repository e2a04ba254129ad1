#include "analysis/retainers/ownership.h"

#include <algorithm>
#include <deque>
#include <queue>

#include "analysis/retainers/dominators.h"
#include "parsers/large_vector.h"

namespace heapscope {
namespace {

using Vertex = std::uint32_t;

/// The part of the graph in which there is anything to decide. Most of a large heap is plain trees.
struct Tangle {
    Digraph graph;                  // under one more vertex, which points to the roots
    std::vector<ObjectId> objects;  // by vertex
    std::vector<Role> roles;
    std::vector<bool> is_being_forced{false};  // such a thunk repeats the pointers of the frames that work on it
};

/// Also gives the objects of the plain trees their keepers.
Tangle find_tangle(const ObjectGraph& graph, const ObjectKinds& kinds, Ownership& ownership) {
    enum Parents : std::uint8_t { None, One, Several, IsRoot };  // a root is kept whatever else points to it
    std::vector<std::uint8_t> parents = large_vector<std::uint8_t>(graph.size());
    for (const ObjectId root : graph.roots) parents[root] = IsRoot;
    for (const ObjectId target : graph.edges) parents[target] += parents[target] < Several ? 1 : 0;

    std::vector<bool>& is_tangled = ownership.is_tangled = std::vector<bool>(graph.size());
    std::vector<ObjectId>& keeper = ownership.keeper = large_vector(graph.size(), no_id);
    Tangle tangle;
    for (ObjectId object = graph.size(); object-- > 0;) {
        bool is_in_tangle = parents[object] != One;
        for (const ObjectId target : graph.edges_of(object)) {
            if (parents[target] == One) keeper[target] = object;
            is_in_tangle = is_in_tangle || parents[target] == Several || (parents[target] == One && is_tangled[target]);
        }
        if (!is_in_tangle) continue;
        is_tangled[object] = true;
        tangle.objects.push_back(object);
    }
    tangle.objects.push_back(no_id);
    std::ranges::reverse(tangle.objects);

    // The keepers of these are not known yet, so their places hold their vertices for now.
    std::vector<Vertex>& vertex_of = keeper;
    tangle.roles.push_back(Role::Static);
    for (Vertex vertex = 1; vertex < tangle.objects.size(); ++vertex) {
        vertex_of[tangle.objects[vertex]] = vertex;
        const ObjectKind& kind = kinds[graph.kinds[tangle.objects[vertex]]];
        tangle.roles.push_back(kind.role);
        tangle.is_being_forced.push_back(kind.band == "BLACKHOLE");
    }
    // Top-level values and stable pointers outlast threads, so they come first.
    for (const ObjectId root : graph.roots) tangle.graph.edges.push_back(vertex_of[root]);
    std::ranges::stable_sort(tangle.graph.edges, std::greater{}, [&](Vertex root) { return tangle.roles[root]; });
    tangle.graph.end_vertex();
    for (const ObjectId object : std::span(tangle.objects).subspan(1)) {
        for (const ObjectId target : graph.edges_of(object)) {
            if (is_tangled[target] && parents[target] != IsRoot) tangle.graph.edges.push_back(vertex_of[target]);
        }
        tangle.graph.end_vertex();
    }
    return tangle;
}

bool is_store(Role role) { return role == Role::Cell || role == Role::TopLevel || role == Role::StablePointers; }
bool is_plain_data(Role role) { return role == Role::Constructor || role == Role::Array; }

/// Which references say most about who holds an object.
class Precedence {
public:
    explicit Precedence(const Tangle& tangle)
        : roles_(tangle.roles),
          is_being_forced_(tangle.is_being_forced),
          is_stored_(roles_.size()),
          is_in_data_(roles_.size()) {
        std::vector<Vertex> unvisited;
        for (Vertex vertex = 1; vertex < roles_.size(); ++vertex) {
            if (is_store(roles_[vertex])) unvisited.push_back(vertex);
            if (!is_plain_data(roles_[vertex])) continue;
            for (const Vertex target : tangle.graph.edges_of(vertex)) is_in_data_[target] = true;
        }
        while (!unvisited.empty()) {
            const Vertex vertex = unvisited.back();
            unvisited.pop_back();
            for (const Vertex target : tangle.graph.edges_of(vertex)) {
                if (is_stored_[target] || roles_[target] == Role::Thread) continue;
                is_stored_[target] = true;
                unvisited.push_back(target);
            }
        }
    }

    [[nodiscard]] bool is_passing(Vertex from, Vertex to) const {
        return (is_stored_[to] || is_being_forced_[from]) && !is_stored_[from] && !is_store(roles_[from]);
    }
    /// Code often has a record's fields at hand beside the record, which tells more.
    [[nodiscard]] bool is_shortcut(Vertex from, Vertex to) const { return is_code(roles_[from]) && is_in_data_[to]; }

private:
    const std::vector<Role>& roles_;
    const std::vector<bool>& is_being_forced_;
    std::vector<bool> is_stored_;
    std::vector<bool> is_in_data_;
};

struct Claim {
    Vertex to = 0;
    Vertex from = 0;
};

/// Shortest paths, on which a step through plain data is free. Gives each vertex's keeper, and adds each to `order`.
std::vector<Vertex> claim_all(const Tangle& tangle, const Precedence& precedence, std::vector<Vertex>& order) {
    std::vector<Vertex> keeper = large_vector(tangle.graph.size(), no_id);
    // Of the references that wait, the one to the outermost object goes first, since it may lead to the others.
    const std::vector<std::uint32_t> outwardness = depth_first(tangle.graph).post;
    std::priority_queue<std::tuple<std::uint32_t, Vertex, Vertex>> waiting;
    std::deque<Claim> claims{{0, 0}};
    while (!claims.empty() || !waiting.empty()) {
        if (claims.empty()) {
            claims.push_back({std::get<1>(waiting.top()), std::get<2>(waiting.top())});
            waiting.pop();
        }
        const auto [vertex, from] = claims.front();
        claims.pop_front();
        if (keeper[vertex] != no_id) continue;
        keeper[vertex] = from;
        order.push_back(vertex);

        const std::span<const Vertex> targets = tangle.graph.edges_of(vertex);
        const bool is_free = is_plain_data(tangle.roles[vertex]);
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const Vertex target = targets[is_free ? targets.size() - 1 - i : i];
            if (keeper[target] != no_id) continue;
            if (precedence.is_passing(vertex, target) || precedence.is_shortcut(vertex, target)) {
                waiting.emplace(outwardness[target], target, vertex);
            } else if (is_free) {
                claims.push_front({target, vertex});
            } else {
                claims.push_back({target, vertex});
            }
        }
    }
    return keeper;
}

}  // namespace

Ownership find_ownership(const ObjectGraph& graph, const ObjectKinds& kinds) {
    Ownership ownership;
    Tangle tangle = find_tangle(graph, kinds, ownership);
    const Precedence precedence(tangle);
    std::vector<Vertex> order;
    const std::vector<Vertex> keeper = claim_all(tangle, precedence, order);

    Digraph lasting;
    for (Vertex vertex = 0; vertex < tangle.graph.size(); ++vertex) {
        for (const Vertex target : tangle.graph.edges_of(vertex)) {
            const bool is_passing = keeper[target] != vertex && precedence.is_passing(vertex, target);
            if (!is_passing) lasting.edges.push_back(target);
            if (keeper[target] != vertex)
                ownership.other_references.push_back({tangle.objects[vertex], tangle.objects[target], is_passing});
        }
        lasting.end_vertex();
    }
    tangle.graph = {};
    const std::vector<Vertex> dominator = immediate_dominators(lasting);
    for (const Vertex vertex : std::span(order).subspan(1)) {
        ownership.keeper[tangle.objects[vertex]] = tangle.objects[keeper[vertex]];
        ownership.tangled.push_back(tangle.objects[vertex]);
        ownership.dominator.push_back(tangle.objects[dominator[vertex]]);
    }
    return ownership;
}

}  // namespace heapscope
