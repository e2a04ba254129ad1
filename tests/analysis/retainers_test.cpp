#include "analysis/retainers/retainers.h"

#include <algorithm>
#include <numeric>

#include "analysis/retainers/dominators.h"
#include "analysis/retainers/ownership.h"
#include "parsers/snapshot/file.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

using Adjacency = std::vector<std::vector<std::uint32_t>>;

/// Each vertex has a parent with a lower number, and there are some other edges.
Adjacency random_edges(std::mt19937& random) {
    const auto below = [&](std::size_t limit) { return static_cast<std::uint32_t>(random() % limit); };
    Adjacency edges(2 + below(40));
    const std::uint32_t reach = 1 + below(8);
    for (std::uint32_t vertex = 1; vertex < edges.size(); ++vertex)
        edges[vertex - 1 - below(std::min(vertex, reach))].push_back(vertex);
    for (std::uint32_t extra = below(2 * edges.size()); extra > 0; --extra)
        edges[below(edges.size())].push_back(below(edges.size()));
    for (auto& targets : edges) std::ranges::shuffle(targets, random);
    return edges;
}

Digraph digraph_of(const Adjacency& edges) {
    Digraph graph;
    for (const auto& targets : edges) {
        graph.edges.insert(graph.edges.end(), targets.begin(), targets.end());
        graph.end_vertex();
    }
    return graph;
}

std::set<std::uint32_t> reached_without(const Adjacency& edges, std::uint32_t removed) {
    std::set<std::uint32_t> reached;
    for (std::vector<std::uint32_t> next{0}; !next.empty();) {
        const std::uint32_t vertex = next.back();
        next.pop_back();
        if (vertex != removed && reached.insert(vertex).second)
            next.insert(next.end(), edges[vertex].begin(), edges[vertex].end());
    }
    return reached;
}

/// Of all whose removal cuts the vertex off, the one that cuts off least.
std::uint32_t dominator_by_brute_force(const Adjacency& edges, std::uint32_t vertex) {
    std::pair<std::size_t, std::uint32_t> nearest{0, 0};
    for (std::uint32_t other = 1; other < edges.size(); ++other) {
        const auto reached = reached_without(edges, other);
        if (other != vertex && !reached.contains(vertex)) nearest = std::max(nearest, {reached.size(), other});
    }
    return nearest.second;
}

/// A heap that a test draws, object by object. Its first object is its only root.
struct DrawnHeap {
    ObjectKinds kinds;
    std::vector<KindId> objects;
    Adjacency edges;

    ObjectId add(Role role, const std::string& label, std::vector<ObjectId> targets = {},
                 const std::string& module = "Main") {
        const std::string band = role == Role::Constructor ? fmt::format("main:{}.{}", module, label) : label;
        const auto known = std::ranges::find(kinds, band, &ObjectKind::band);
        objects.push_back(known != kinds.end()
                              ? KindId(known - kinds.begin())
                              : kinds.add({role, band, kinds.size() + 1, {.label = label, .module = module}}));
        edges.push_back(std::move(targets));
        return static_cast<ObjectId>(objects.size() - 1);
    }

    /// Its cells, from the head on.
    std::vector<ObjectId> add_list(std::size_t length, const std::string& element) {
        std::vector<ObjectId> cells;
        for (std::size_t i = 0; i < length; ++i) {
            cells.push_back(add(Role::Constructor, ":", {add(Role::Constructor, element)}, "GHC.Types"));
            if (i > 0) edges[cells[i - 1]].push_back(cells[i]);
        }
        return cells;
    }

    /// Numbered as a walk would, with three words in each object.
    [[nodiscard]] std::pair<Snapshot, ObjectGraph> walked() const {
        Snapshot snapshot{.kinds = kinds};
        ObjectGraph graph{.roots = {0}};
        std::vector<ObjectId> order{0};
        std::vector<ObjectId> numbers(objects.size(), no_id);
        numbers[0] = 0;
        for (std::size_t i = 0; i < order.size(); ++i) {
            graph.kinds.push_back(objects[order[i]]);
            graph.words.push_back(3);
            snapshot.kinds[objects[order[i]]].objects += {1, 24};
            snapshot.kinds[objects[order[i]]].bytes += 24;
            for (const ObjectId target : edges[order[i]]) {
                if (numbers[target] == no_id) {
                    numbers[target] = static_cast<ObjectId>(order.size());
                    order.push_back(target);
                }
                graph.edges.push_back(numbers[target]);
            }
            graph.first_edge.push_back(static_cast<std::uint32_t>(graph.edges.size()));
        }
        return {snapshot, graph};
    }

    [[nodiscard]] std::string file() const {
        const auto [snapshot, graph] = walked();
        return write_snapshot({.program = "drawn"}, snapshot, graph);
    }
    [[nodiscard]] Snapshot snapshot() const { return read_bytes(file()).snapshots.front(); }
};

/// A thread whose frame has a table of 1,000 rows and a server with so many sessions, each list in an IORef.
DrawnHeap server_heap(std::size_t sessions, bool is_amid_an_update) {
    DrawnHeap heap;
    heap.add(Role::Thread, "TSO", {1});
    heap.add(Role::Frame, is_amid_an_update ? "update" : "loop");
    const std::vector<ObjectId> rows = heap.add_list(1000, "Row");
    const std::vector<ObjectId> open = heap.add_list(sessions, "Session");
    const ObjectId server =
        heap.add(Role::Constructor, "Server", {heap.add(Role::Cell, "MUT_VAR_CLEAN", {open.front()})});
    const ObjectId table = heap.add(Role::Cell, "MUT_VAR_CLEAN", {rows.front()});
    if (is_amid_an_update) heap.edges[1] = {rows[500], rows[0], open[1]};
    heap.edges[1].insert(heap.edges[1].end(), {table, server});
    return heap;
}

Strings step_names(const Path& path) {
    Strings names;
    for (const Step& step : path) names.push_back(step.name);
    return names;
}

}  // namespace

TEST_CASE("dominators agree with brute force on random graphs", "[analysis][retainers]") {
    std::mt19937 random(15);
    for (int round = 0; round < 60; ++round) {
        const Adjacency edges = random_edges(random);
        const std::vector<std::uint32_t> dominators = immediate_dominators(digraph_of(edges));
        CAPTURE(round);
        for (std::uint32_t vertex = 1; vertex < edges.size(); ++vertex)
            REQUIRE(dominators[vertex] == dominator_by_brute_force(edges, vertex));
    }
}

TEST_CASE("what a holder does not share is what its removal would free", "[analysis][retainers]") {
    std::mt19937 random(16);
    for (int round = 0; round < 20; ++round) {
        DrawnHeap heap;
        heap.add(Role::Constructor, "Pair");
        const std::vector<ObjectId> first = heap.add_list(40, "Item");
        const std::vector<ObjectId> second = heap.add_list(20, "Other");
        heap.edges[0] = {first.front(), second.front()};
        for (int shared = 0; shared < 5; ++shared)
            heap.edges[second[random() % 20]][0] = first[20 + random() % 20] - random() % 2;
        const std::size_t freed =
            reached_without(heap.edges, no_id).size() - reached_without(heap.edges, first.front()).size();
        const Holder holder = find_holders(nullptr, heap.snapshot(), {}, 1).holders.at(0);
        CHECK(holder.retained == 80 * 24);
        CHECK(holder.retained - holder.shared == static_cast<Bytes>(freed) * 24);
    }
}

TEST_CASE("in any graph, each object has one keeper that points to it, and the file gives the graph back",
          "[analysis][retainers]") {
    std::mt19937 random(17);
    for (int round = 0; round < 150; ++round) {
        DrawnHeap heap;
        for (auto& targets : random_edges(random)) {
            const auto role = static_cast<Role>(random() % 13);
            heap.add(role, fmt::format("K{}", static_cast<int>(role)), std::move(targets));
        }
        const Snapshot snapshot = heap.snapshot();
        const ObjectGraph graph = snapshot.load_graph();
        REQUIRE(graph == heap.walked().second);

        const Ownership ownership = find_ownership(graph, snapshot.kinds);
        std::set<ObjectId> seen;
        bool is_a_tree = true;
        ownership.from_the_roots([&](ObjectId object) {
            const ObjectId keeper = ownership.keeper[object];
            const bool is_kept =
                object == 0 || (seen.contains(keeper) && std::ranges::count(graph.edges_of(keeper), object) > 0);
            is_a_tree = seen.insert(object).second && is_kept && is_a_tree;
        });
        CHECK((is_a_tree && seen.size() == graph.size()));
        CHECK(find_holders(&snapshot, snapshot, {}, 10).holders.empty());
    }
}

TEST_CASE("two long lists with the same elements take no recursion and no quadratic time", "[analysis][retainers]") {
    constexpr std::size_t length = 100'000;
    DrawnHeap heap;
    heap.add(Role::Constructor, "Pair");
    const std::vector<ObjectId> first = heap.add_list(length, "Item");
    const std::vector<ObjectId> second = heap.add_list(length, "Item");
    heap.edges[0] = {first.front(), second.front()};
    for (std::size_t i = 0; i < length; ++i) heap.edges[second[i]][0] = heap.edges[first[i]][0];
    const Holders found = find_holders_of({"Item"}, heap.snapshot(), {}, 10);
    REQUIRE(found.holders.size() == 2);
    for (const Holder& holder : found.holders) {
        CHECK(holder.matches == length);
        CHECK(step_names(holder.path) == Strings{"Pair", "list"});
    }
}

TEST_CASE("one more entry shows, whatever the running code points to at either moment", "[analysis][retainers]") {
    const bool was_amid_an_update = GENERATE(false, true);
    const Snapshot before = server_heap(3, was_amid_an_update).snapshot();
    const Holders found = find_holders(&before, server_heap(4, !was_amid_an_update).snapshot(), {}, 10);
    REQUIRE(found.holders.size() == 1);
    CHECK(step_names(found.holders[0].path) == Strings{"TSO", "Server", "IORef", "list"});
    CHECK(found.holders[0].growth == 48);
    CHECK(found.holders[0].path.back().element == "Session");
    CHECK(found.holders[0].path.back().elements == 4);
}

TEST_CASE("a series of snapshots is a series of censuses, in which a rising count shows", "[cli][retainers]") {
    const Sandbox sandbox;
    for (const std::size_t round : {1, 2, 3})
        sandbox.write(fmt::format("{}.snapshot", round), server_heap(2 + round, false).file());
    const Json series(sandbox.ok("heapscope summary ?.snapshot --format json"));
    CHECK(series.number("/heap/censuses") == 3);
    CHECK(series.size("/heap/rising_counts") == 2);
    CHECK_THAT(sandbox.ok("heapscope leaks ?.snapshot"), Contains("Session"));
    CHECK_THAT(sandbox.ok("heapscope diff 1.snapshot 2.snapshot"), Contains("Session"));
    CHECK_THAT(sandbox.ok("heapscope export 3.snapshot --by two-level --to csv"),
               Contains("Main.Server[MUT_VAR_CLEAN]"));
    CHECK_THAT(sandbox.ok("heapscope export 3.snapshot --holders --to folded"),
               Contains("Server;IORef;list;Session 120"));
    CHECK(sandbox.run("heapscope check 3.snapshot --max-peak 1KiB").status == 1);
    sandbox.ok(
        "heapscope chart ?.snapshot -o chart.svg && heapscope flame 3.snapshot -o flame.svg && heapscope report "
        "?.snapshot");
}

TEST_CASE("a snapshot that is cut or changed anywhere is refused", "[parsers][retainers]") {
    const std::string whole = server_heap(20, true).file();
    for (std::size_t place = 22; place < whole.size(); place += 3) {
        std::string changed = whole;
        changed[place] ^= 0x10;
        CHECK_THAT(error_of([&] { read_bytes(changed); }), Contains("damaged"));
        CHECK_THAT(error_of([&] { read_bytes(whole.substr(0, place)); }), Contains("damaged"));
    }
    CHECK_THAT(error_of([&] { read_bytes("heapscope-snapshot\t2\nmore"); }), Contains("upgrade"));
}

TEST_CASE("snapshots in the first format open whole", "[cli][retainers]") {
    const Json found(Sandbox().ok("heapscope retainers $S/holders-?.snapshot --format json"));
    CHECK(found.text("/holders/0/path/0/source") == "Holders.hs:23:1");
    CHECK(found.text("/holders/0/path/2/name") == "a Map of 76,506 Event");
    CHECK(found.number("/holders/0/contents/0/count_growth") == 55'705);
}

}  // namespace heapscope::test
