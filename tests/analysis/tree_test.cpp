#include "analysis/heap/grouping.h"
#include "analysis/heap/stacks.h"
#include "analysis/join/join.h"
#include "analysis/runtime/figures.h"
#include "analysis/tree/filter.h"
#include "analysis/tree/grouping.h"
#include "analysis/tree/outline.h"
#include "analysis/tree/overheads.h"
#include "analysis/tree/reconcile.h"
#include "analysis/tree/summary.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

Node node(int parent, int centre, Cost self = {}) {
    return {parent < 0 ? NodeId() : NodeId(parent), CentreId(centre), no_id, self};
}

/// MAIN > main > go > lib > go > leaf, and main > leaf.
CallTree recursive_tree() {
    CallTree tree{
        .centres = {{"MAIN", "MAIN"}, {"main", "Main"}, {"go", "Main"}, {"lib", "Data.List"}, {"leaf", "Data.List"}},
        .nodes = {node(-1, 0), node(0, 1, {5, 0, 1}), node(1, 2, {10, 0, 1}), node(2, 3, {20, 0, 4}),
                  node(3, 2, {15, 0, 8}), node(4, 4, {30, 0, 2}), node(1, 4, {20, 0, 1})},
        .total = {100}};
    reconcile(tree);
    return tree;
}

using Ticks = std::map<std::string, double>;

Ticks ticks_of(const CallTree& tree, const std::vector<CentreCost>& costs,
               Cost CentreCost::* which = &CentreCost::self) {
    Ticks ticks;
    for (const CentreCost& cost : costs) ticks[tree.centres[cost.centre].label] += (cost.*which).ticks;
    return ticks;
}

CallTree reconciled(const std::string& path) {
    CallTree tree = *read_file(path).tree;
    reconcile(tree);
    return tree;
}

}  // namespace

TEST_CASE("a recursive cost centre counts once in each stack", "[tree]") {
    const CallTree tree = recursive_tree();
    CHECK(ticks_of(tree, centre_costs(tree), &CentreCost::inherited) ==
          Ticks{{"MAIN", 100}, {"main", 100}, {"go", 75}, {"lib", 65}, {"leaf", 50}});
    const Calls calls = calls_of(tree, "go", Metric::Time);
    CHECK(ticks_of(tree, calls.callers) == Ticks{{"main", 75}, {"lib", 0}});
    CHECK(ticks_of(tree, calls.callees) == Ticks{{"lib", 20}, {"leaf", 30}});
    CHECK_THAT(error_of([&] { std::ignore = calls_of(tree, "List", Metric::Time); }), Contains("2 cost centres fit"));
}

TEST_CASE("library cost goes to the nearest own caller", "[tree]") {
    CallTree tree = recursive_tree();
    charge_to_own_modules(tree, {"^Main$"});
    CHECK(ticks_of(tree, centre_costs(tree)) == Ticks{{"MAIN", 0}, {"main", 25}, {"go", 75}});
}

TEST_CASE("grouping by module sums own costs", "[tree]") {
    CallTree tree = recursive_tree();
    group_centres(tree, Breakdown::Module);
    CHECK(ticks_of(tree, centre_costs(tree)) == Ticks{{"MAIN", 0}, {"Main", 30}, {"Data.List", 70}});
}

TEST_CASE("every pruned tree of every report keeps the total at every frame", "[tree][property]") {
    const Direction direction = GENERATE(Direction::TopDown, Direction::BottomUp);
    for (const std::string& path : samples_ending(".prof")) {
        if (path.ends_with("-hr.prof")) continue;
        CAPTURE(path);
        CallTree tree = reconciled(path);
        const double total = tree.total.bytes;
        filter_stacks(tree, {.exclude = {"price"}});
        const std::vector<Frame> frames = frames_of(tree, Metric::Allocation, direction, {0.02, 6});
        CHECK(frames.front().total == Approx(total));
        for (std::size_t i = 0; i < frames.size(); ++i) {
            double sum = frames[i].self;
            for (std::size_t j = i + 1; j < frames.size() && frames[j].depth > frames[i].depth; ++j)
                sum += frames[j].self;
            REQUIRE(sum == Approx(frames[i].total));
        }
    }
}

TEST_CASE("an outline keeps the totals however few stacks it has room for", "[tree]") {
    const CallTree tree = reconciled(sample("shop-thunks-pa.prof"));
    const std::size_t most_stacks = GENERATE(4, 10, 10'000);
    const Outline outline = outline_of(tree, most_stacks);
    CHECK(outline.centres.size() <= 2 * most_stacks);
    CHECK(std::reduce(outline.ticks.begin(), outline.ticks.end()) == Approx(tree.total.ticks));
    CHECK(std::reduce(outline.bytes.begin(), outline.bytes.end()) == Approx(tree.total.bytes));
}

TEST_CASE("cost that rounding hides is shown as such, not misplaced", "[tree]") {
    CallTree tree{.centres = {{"MAIN"}, {"big"}, {"tiny"}},
                  .nodes = {node(-1, 0), node(0, 1, {7000})},
                  .total = {10'000},
                  .rounded = true,
                  .printed_inherited = {{10'000}, {7000}}};
    for (int i = 0; i < 1000; ++i) {
        tree.nodes.push_back(node(0, 2, {0, 0, 1}));
        tree.printed_inherited.emplace_back();
    }
    reconcile(tree);
    const TreeSummary summary = summarise_tree(tree, {}, {});
    CHECK(summary.unplaced.ticks == Approx(3000));
    CHECK(summary.rankings.at(0).rows.at(0).self.ticks == Approx(7000));
}

TEST_CASE("-p, -P, -pa and -pj tell the same story", "[tree]") {
    CallTree tree = reconciled(
        sample(GENERATE("shop-thunks-p.prof", "shop-thunks-exact.prof", "shop-thunks-pa.prof", "shop-thunks-pj.prof")));
    set_aside_overheads(tree);
    CHECK(tree.total.bytes == 906'851'832);
    const Hotspots hotspots = summarise_tree(tree, {.metric = Metric::Allocation}, {}).rankings.at(0);
    CHECK(hotspots.pareto.out_of == 26);
    CHECK(tree.centres[hotspots.rows.at(0).centre].label == "price");
    CHECK(hotspots.rows[0].self.bytes / tree.total.bytes == Approx(0.621).margin(0.0005));
}

TEST_CASE("the report gives a heap its whole stacks and modules", "[join]") {
    Profile run = join_run(read_samples({"average-lazy-pair-hc.prof", "average-lazy-pair-hc.hp"}));
    CHECK(std::ranges::count(band_names(*run.heap), "(272)GHC.Internal.Conc.Signal.CAF") == 1);
    reconcile(*run.tree);
    CHECK(retention_by_centre(*run.heap, *run.tree, 0).rows.at(0).centre.label == "lazyPair.go");
    select_bands(*run.heap, Breakdown::Module, {});
    CHECK(std::ranges::count(band_names(*run.heap), "Main") == 1);
}

TEST_CASE("retainer sets are named only where that is sound", "[join]") {
    Profile heap{
        .diagnostics = {},
        .heap = heap_of(
            {{"(2)go", {1, 0}}, {"(3)go", {0, 5}}, {"(4)step", {1, 1}}, {"(5)step", {1, 0}}, {"(6)CAF", {1, 1}}},
            Breakdown::Retainer)};
    heap.heap->closed = 3;
    const auto in = [](const char* module, const char* label) { return CostCentre{label, module}; };
    Profile sets{.format = FileKind::Prof,
                 .retainer_sets = {{2, {{in("Other", "x")}}},
                                   {3, {{in("A", "go"), in("A", "main")}}},
                                   {4, {{in("A", "step")}}},
                                   {6, {{in("B", "CAF")}}}}};
    Heap joined = *join_run({heap, sets}).heap;
    select_bands(joined, std::nullopt, {});
    CHECK(band_names(joined) == Strings{"A.go", "step", "CAF"});
    CHECK(joined.last_retainers.at(0) == std::pair<std::string, Bytes>{"A.go/A.main", 5});
}

TEST_CASE("a run's .hp file adds its clock, and takes nothing from the eventlog", "[join]") {
    const std::string stem =
        GENERATE("names-hc", "shop-sessions-hT", "shop-sessions-hi", "shop-thunks-hr", "shop-thunks-hb");
    CAPTURE(stem);
    const Profile logged = read_file(sample(stem + ".eventlog"));
    const Heap hp = *read_file(sample(stem + ".hp")).heap;
    const Profile joined = join_run(read_samples({stem + ".hp", stem + ".eventlog"}));
    CHECK(joined.markers.size() == logged.markers.size());
    CHECK(joined.heap->clock == Clock::Wall);
    REQUIRE(joined.heap->censuses.size() == hp.censuses.size());
    for (std::size_t i = 0; i < hp.censuses.size(); ++i) {
        CHECK(joined.heap->censuses[i].time == logged.heap->censuses[i].time);
        CHECK(joined.heap->censuses[i].running_time() == Approx(hp.censuses[i].time));
    }
}

TEST_CASE("censuses that the eventlog lost get wall times between their neighbours'", "[join]") {
    std::vector<Profile> files = read_samples({"shop-sessions-hT.eventlog", "shop-sessions-hT.hp"});
    std::vector<Census>& logged = files[0].heap->censuses;
    const std::vector<Census> whole = logged;
    logged.erase(logged.begin() + 5);
    logged.resize(logged.size() - 3);
    const Profile joined = join_run(files);
    REQUIRE(joined.heap->censuses.size() == whole.size());
    CHECK(joined.heap->censuses[5].time == Approx(whole[5].time).epsilon(0.1));
    CHECK(joined.heap->censuses[6].time == whole[6].time);
    CHECK_THAT(joined.diagnostics.warnings.at(0), Contains("lacks 4 of"));
}

TEST_CASE("files of different runs are refused", "[join]") {
    const std::string other = GENERATE("average-two-pass-hc.hp", "average-two-pass-hc.prof", "names-hc.prof");
    CHECK_THAT(error_of([&] { std::ignore = join_run(read_samples({"average-strict-hc.hp", other})); }),
               Contains("heapscope diff"));
}

}  // namespace heapscope::test
