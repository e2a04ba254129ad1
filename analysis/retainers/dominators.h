// Dominators of a directed graph, without recursion.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace heapscope {

/// Vertex 0 is its root, and reaches all others.
struct Digraph {
    std::vector<std::uint32_t> first_edge{0};  // with one more for the end
    std::vector<std::uint32_t> edges;

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(first_edge.size() - 1); }
    [[nodiscard]] std::span<const std::uint32_t> edges_of(std::uint32_t vertex) const {
        return {edges.data() + first_edge[vertex], edges.data() + first_edge[vertex + 1]};
    }
    /// The edges added since the last call are its own.
    void end_vertex() { first_edge.push_back(static_cast<std::uint32_t>(edges.size())); }
};

struct DepthFirstOrder {
    std::vector<std::uint32_t> vertices;  // in pre-order
    // By vertex:
    std::vector<std::uint32_t> pre;
    std::vector<std::uint32_t> post;
    std::vector<std::uint32_t> parent;
};

[[nodiscard]] DepthFirstOrder depth_first(const Digraph& graph);

/// For each vertex, the nearest other that lies on every path to it. The root has itself.
[[nodiscard]] std::vector<std::uint32_t> immediate_dominators(const Digraph& graph);

}  // namespace heapscope
