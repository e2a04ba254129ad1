#include "analysis/heap/deltas.h"
#include "analysis/heap/grouping.h"
#include "analysis/heap/summary.h"
#include "analysis/stable_key.h"
#include "analysis/window.h"
#include "hp2ps/plan.h"
#include "parsers/band_names.h"
#include "support/support.h"

namespace heapscope::test {

TEST_CASE("heap figures are weighted by time", "[heap]") {
    const Heap heap = *read_file(awkward("plain.hp")).heap;
    const HeapFigures figures = measure(heap);
    const HeapSummary summary = summarise_heap(heap, figures, std::nullopt, 0.8);
    CHECK(summary.figures.peak == 1100);
    CHECK(summary.figures.peak_time == 2);
    CHECK(summary.figures.mean == Approx(800));
    CHECK(summary.bands.at(0).figures.byte_seconds == Approx(1900));
    CHECK(summary.bands.at(1).figures.byte_seconds == Approx(500));
    CHECK(summary.pareto.count == 2);  // the first is 79.2%
    CHECK(summarise_heap(heap, figures, std::nullopt, 0.75).pareto_bands == Strings{"A"});
}

TEST_CASE("a straight line's fitted growth is its rise, however its censuses are spaced or weighted", "[heap]") {
    Heap heap = heap_of({{"rising", {100, 200, 300, 1000}}, {"flat", {500, 500, 500, 500}}});
    heap.censuses.back().time += 6;
    heap.is_by_allocation = GENERATE(false, true);
    const HeapFigures figures = measure(heap);
    CHECK(figures.bands[BandId(0)].fitted_growth == Approx(900));
    CHECK(figures.bands[BandId(1)].fitted_growth == Approx(0).margin(1e-6));
}

TEST_CASE("deltas give every kept size exactly, and keep the peak when they are thinned", "[heap]") {
    std::vector<double> teeth(2000);
    for (std::size_t i = 0; i < teeth.size(); ++i) teeth[i] = i == 777 ? 9000 : static_cast<double>(i % 5);
    const Heap heap = heap_of({{"teeth", teeth}});
    const std::size_t most_changes = GENERATE(1000, 100'000);
    const BandDeltas deltas = band_deltas_of(heap, {BandId(0)}, most_changes);
    CHECK((deltas.censuses.size() == teeth.size()) == (most_changes > 1000));
    CHECK(std::ranges::count(deltas.censuses, 777) == 1);
    std::vector<Bytes> steps(deltas.censuses.size());
    for (const auto [census, by] : deltas.changes.at(0)) steps.at(census) = by;
    Bytes size = 0;
    for (std::size_t i = 0; i < steps.size(); ++i)
        REQUIRE((size += steps[i]) == heap.censuses[deltas.censuses[i]].total);
}

TEST_CASE("totals are kept under any grouping, filter and top", "[heap][property]") {
    std::mt19937 random(GENERATE(range(0U, 30U)));
    const Heap whole = random_heap(random);
    Heap heap = whole;
    const std::array<std::optional<Breakdown>, 3> groupings{std::nullopt, Breakdown::Module, Breakdown::Package};
    select_bands(heap, groupings.at(random() % 3),
                 {.include = random() % 2 == 0 ? Strings{} : Strings{"M1", "C2"},
                  .exclude = {fmt::format("C{}", random() % 20)}});
    const HeapFigures figures = measure(heap);
    const Layers layers = choose_layers(heap, figures, random() % 6, LayerOrder::Steady);
    for (std::size_t i = 0; i < whole.censuses.size(); ++i) {
        double sum = 0;
        for (const Layer& layer : layers.layers) sum += layer.sizes[i];
        REQUIRE(sum == static_cast<double>(whole.censuses[i].total));
    }
    const HeapSummary summary = summarise_heap(heap, figures, random() % 6, 0.8);
    CHECK(summary.bands.back().running_share == Approx(1));
    CHECK(summary.at_peak.back().running_share == Approx(1));
}

TEST_CASE("steady bands lie below changing ones, and a brief spike is drawn", "[heap]") {
    const Heap heap = heap_of({{"growing", {10, 300, 600, 900, 1200}},
                               {"flat", {800, 800, 800, 800, 800}},
                               {"small", {20, 20, 20, 20, 20}},
                               {"spike", {0, 0, 0, 0, 5000}}});
    Strings order;
    for (const Layer& layer : choose_layers(heap, measure(heap), 3, LayerOrder::Steady).layers)
        order.push_back(layer.band.name.label());
    CHECK(order == Strings{"", "flat", "growing", "spike"});
}

TEST_CASE("retainer sets are summed by their text", "[heap]") {
    Heap heap = heap_of({{"(2)CAF", {5, 0}}, {"(3)CAF", {1, 7}}, {"(2)main", {0, 9}}}, Breakdown::Retainer);
    select_bands(heap, std::nullopt, {});
    CHECK(by_name(heap) == std::vector<std::map<std::string, Bytes>>{{{"CAF", 6}}, {{"CAF", 7}, {"main", 9}}});
}

TEST_CASE("a grouping that the profile lacks is refused with those it has", "[heap]") {
    Heap heap = *read_file(sample("shop-sessions-hT.hp")).heap;
    CHECK_THAT(error_of([&] { select_bands(heap, Breakdown::Source, {}); }),
               Contains("it can give --by module, --by package"));
}

TEST_CASE("stable keys drop what a rebuild changes, and nothing else", "[heap]") {
    using enum Breakdown;
    const auto [breakdown, name, key] = GENERATE(table<Breakdown, std::string, std::string>({
        {Stack, "(308)build/main", "build/main"},
        {Stack, "(9)go/CAF:lvl18_r4q8", "go/CAF:lvl"},
        {Stack, "(9)read_size/hash_sha256", "read_size/hash_sha256"},
        {Description, "<Main.sat_s2uy>", "<Main.sat>"},
        {Description, "<main:Main.sat_svr>", "<Main.sat>"},
        {Description, "<Main.go1_s4Rp>", "<Main.go1>"},
        {Description, "<Main.read_buffer>", "<Main.read_buffer>"},
        {ClosureType, "containers-0.6.4.1:Data.Map.Internal.Bin", "containers:Data.Map.Internal.Bin"},
        {ClosureType, "base64-bytestring-1.2-IN5rj5Fg:Data.T", "base64-bytestring:Data.T"},
        {ClosureType, "ghc-prim:GHC.Types.:", "ghc-prim:GHC.Types.:"},
        {ClosureType, "THUNK_1_0", "THUNK_1_0"},
        {InfoTable, "0x7ce9b8", "(unnamed info tables)"},
    }));
    CHECK(stable_key(parse_name(name, breakdown)).label() == key);
}

TEST_CASE("the key of an object of the runtime's own starts with its name", "[heap]") {
    const auto key = [](InfoTable table) { return stable_key(Name::of_info_table(1, std::move(table))).label(); };
    CHECK(key({.closure_type = "BLACKHOLE", .label = "stg_BLACKHOLE"}) == "stg_BLACKHOLE (BLACKHOLE)");
    CHECK(key({.closure_type = "MUT_VAR_CLEAN"}) == "(MUT_VAR_CLEAN)");
}

TEST_CASE("patterns are literal but for star and anchors", "[pattern]") {
    CHECK(matches_pattern("(,)", "GHC.Tuple.(,)"));
    CHECK(matches_pattern("$wgo", "Main.$wgo"));
    CHECK(matches_pattern("^Data.*.Bin$", "Data.Map.Bin"));
    CHECK(matches_pattern("step (I… Main.hs:12", "step (Int, THUNK) src/Main.hs:12:5"));
    CHECK(!matches_pattern("^Map$", "IntMap"));
    CHECK(!matches_pattern("a.c", "abc"));
    CHECK(!matches_pattern("^ab*b$", "ab"));
}

TEST_CASE("a window is bounded by times or markers", "[window]") {
    const std::vector<Marker> markers{{1, "load all"}, {2, "load"}, {3, "done"}, {4, "load"}};
    CHECK(resolve_window("load", "load", markers) == Window{2, 4});
    CHECK(resolve_window("500ms", "don", markers) == Window{0.5, 3});
    CHECK_THAT(error_of([&] { std::ignore = resolve_window("nowhere", "", markers); }), Contains("neither a time"));
    Profile profile = read_file(awkward("plain.hp"));
    CHECK_THAT(error_of([&] { apply_window(profile, {5, 6}); }), Contains("from 1 s to 4 s"));
}

TEST_CASE("hp2ps's worked example", "[hp2ps]") {
    const auto [flags, order, area] = GENERATE(table<Strings, Strings, double>({
        {{}, {"B", "D", "A"}, 2550},
        {{"-t0"}, {"C", "B", "D", "A"}, 2555},
        {{"-m2"}, {"OTHER", "A"}, 2550},
        {{"-i-", "-m3", "-t0"}, {"OTHER", "B", "A"}, 2555},
    }));
    Heap heap = heap_of({{"A", {800, 800}}, {"B", {100, 0}}, {"C", {5, 0}}, {"D", {0, 300}}});
    heap.opened = 0;
    heap.closed = 4;
    const Hp2psPlan plan = plan_hp2ps(heap, parse_hp2ps_arguments(flags), std::nullopt);
    Strings names;
    for (const Layer& layer : plan.layers.layers) names.push_back(layer.band.name.label());
    CHECK(names == order);
    CHECK(plan.byte_seconds == area);
    CHECK(plan.x_range == 4);
    CHECK(plan.y_range == 1100);
}

}  // namespace heapscope::test
