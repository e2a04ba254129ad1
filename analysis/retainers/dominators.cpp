#include "analysis/retainers/dominators.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "parsers/large_vector.h"
#include "parsers/model/id.h"

namespace heapscope {
namespace {

/// With its vertices numbered in pre-order.
Digraph reversed(const Digraph& graph, const DepthFirstOrder& order) {
    Digraph result{large_vector<std::uint32_t>(graph.size() + 1), large_vector<std::uint32_t>(graph.edges.size())};
    for (const std::uint32_t target : graph.edges) ++result.first_edge[order.pre[target]];
    std::partial_sum(result.first_edge.begin(), result.first_edge.end(), result.first_edge.begin());
    for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
        for (const std::uint32_t target : graph.edges_of(vertex))
            result.edges[--result.first_edge[order.pre[target]]] = order.pre[vertex];
    }
    return result;
}

/// The first step of Lengauer and Tarjan's method, with path compression. All numbers are those of pre-order.
std::vector<std::uint32_t> semidominators(const Digraph& predecessors, std::vector<std::uint32_t> ancestor) {
    std::vector<std::uint32_t> semi = large_vector<std::uint32_t>(ancestor.size());
    std::vector<std::uint32_t> least = large_vector<std::uint32_t>(ancestor.size());  // on the path up to the ancestor
    std::vector<std::uint32_t> path;
    for (std::uint32_t vertex = predecessors.size() - 1; vertex > 0; --vertex) {
        std::uint32_t best = vertex;
        for (const std::uint32_t from : predecessors.edges_of(vertex)) {
            for (std::uint32_t step = from; step > vertex && ancestor[step] > vertex; step = ancestor[step])
                path.push_back(step);
            for (; !path.empty(); path.pop_back()) {
                const std::uint32_t step = path.back();
                least[step] = std::min(least[step], least[ancestor[step]]);
                ancestor[step] = ancestor[ancestor[step]];
            }
            best = std::min(best, from > vertex ? least[from] : from);
        }
        least[vertex] = semi[vertex] = best;
    }
    return semi;
}

}  // namespace

DepthFirstOrder depth_first(const Digraph& graph) {
    DepthFirstOrder order{
        {0}, large_vector(graph.size(), no_id), large_vector(graph.size(), no_id), large_vector(graph.size(), 0U)};
    reserve_large(order.vertices, graph.size());
    order.pre[0] = 0;
    std::vector<std::uint32_t> next_edge = graph.first_edge;
    for (std::uint32_t vertex = 0, finished = 0; order.post[0] == no_id;) {
        if (next_edge[vertex] == graph.first_edge[vertex + 1]) {
            order.post[vertex] = finished++;
            vertex = order.parent[vertex];
        } else if (const std::uint32_t target = graph.edges[next_edge[vertex]++]; order.pre[target] == no_id) {
            order.pre[target] = static_cast<std::uint32_t>(order.vertices.size());
            order.vertices.push_back(target);
            order.parent[target] = std::exchange(vertex, target);
        }
    }
    return order;
}

std::vector<std::uint32_t> immediate_dominators(const Digraph& graph) {
    const DepthFirstOrder order = depth_first(graph);
    std::vector<std::uint32_t> dominator = large_vector<std::uint32_t>(graph.size());
    for (std::uint32_t i = 0; i < graph.size(); ++i) dominator[i] = order.pre[order.parent[order.vertices[i]]];
    const std::vector<std::uint32_t> semi = semidominators(reversed(graph, order), dominator);

    // The dominator is the nearest common ancestor of the parent and the semidominator. A plain climb to it is
    // quadratic for the elements that two long lists share, so each vertex has a skew-binary jump as well.
    std::vector<std::uint32_t> jump = large_vector<std::uint32_t>(graph.size());
    std::vector<std::uint32_t> depth = large_vector<std::uint32_t>(graph.size());
    for (std::uint32_t i = 1; i < graph.size(); ++i) {
        std::uint32_t& up = dominator[i];
        while (up > semi[i]) up = jump[up] > semi[i] ? jump[up] : dominator[up];
        depth[i] = depth[up] + 1;
        jump[i] = depth[up] - depth[jump[up]] == depth[jump[up]] - depth[jump[jump[up]]] ? jump[jump[up]] : up;
    }
    for (std::uint32_t i = 0; i < graph.size(); ++i) jump[order.vertices[i]] = order.vertices[dominator[i]];
    return jump;
}

}  // namespace heapscope
