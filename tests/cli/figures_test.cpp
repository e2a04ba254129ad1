// Figures that the files state only in part, or that are easily misread.
#include "support/eventlog_writer.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

constexpr std::uint64_t mb = 1'000'000;

/// Forty collections, each with a census of 10 MB and with the live bytes that `live_at` gives.
std::string log_with_live_bytes(const std::function<std::uint64_t(int)>& live_at, std::uint32_t breakdown = 7,
                                std::string_view way = "rts_v") {
    EventlogWriter writer;
    writer.event(Tag::RuntimeName, 0.001, u32(0) + "GHC-9.10.3 " + std::string(way));
    writer.begin_heap_profile(breakdown);
    for (int i = 1; i <= 40; ++i) {
        writer.event(Tag::GcStart, i);
        writer.census(i + 0.01, {{"ARR_WORDS", 10 * mb}});
        writer.event(Tag::GcEnd, i + 0.02);
        writer.event(Tag::Live, i + 0.02, u32(0) + u64(live_at(i)));
    }
    return writer.file();
}

std::string report_with(std::string_view rows) {
    return fmt::format(
        "Time and Allocation Profiling Report\n\ndemo +RTS -p -RTS\n\ntotal time = 1.00 secs (1000 ticks @ 1000 "
        "us)\ntotal alloc = 1,000 bytes\n\n"
        "COST CENTRE MODULE SRC      no. entries %time %alloc %time %alloc\n\n{}",
        rows);
}

}  // namespace

TEST_CASE("live bytes that the censuses miss are a band of their own, and are judged", "[cli][figures]") {
    const Sandbox sandbox;
    sandbox.write("pinned.eventlog", log_with_live_bytes([](int i) { return (10 + 5 * i) * mb; }));
    sandbox.write("healthy.eventlog", log_with_live_bytes([](int /*i*/) { return 10 * mb + 20'000; }));
    sandbox.write("fat.eventlog", log_with_live_bytes([](int /*i*/) { return 30 * mb; }));

    const Json summary(sandbox.ok("heapscope summary pinned.eventlog --format json"));
    CHECK(summary.number("/heap/peak_bytes") == 10 * mb);
    CHECK(summary.number("/heap/live_peak_bytes") == 210 * mb);
    CHECK(Json(sandbox.ok("heapscope leaks pinned.eventlog --format json")).text("/leaks/0/band") ==
          "(not in the censuses)");
    CHECK(sandbox.run("heapscope check pinned.eventlog --no-leaks --max-peak 50MB").status == 1);
    CHECK(sandbox.run("heapscope check pinned.eventlog --no-leaks --max-mean 50MB --include ARR").status == 1);
    CHECK(sandbox.run("heapscope check healthy.eventlog --max-peak 11MB").status == 0);

    sandbox.ok("heapscope check healthy.eventlog --save-baseline base.json");
    const Json fat = sandbox.run("heapscope check fat.eventlog --baseline base.json --format json").json();
    CHECK(fat.text("/verdict") == "fail");
    CHECK(fat.text("/findings/0/band") == "(not in the censuses)");
}

TEST_CASE("a profiled build's two extra words an object are not taken for missing data", "[cli][figures]") {
    const Sandbox sandbox;
    sandbox.write("a.eventlog", log_with_live_bytes([](int /*i*/) { return 19 * mb; }, 7, "rts_thr_p"));
    CHECK(Json(sandbox.ok("heapscope summary a.eventlog --format json")).number("/heap/live_peak_bytes") == 10 * mb);
    CHECK(sandbox.run("heapscope check a.eventlog --max-peak 11MB").status == 0);
}

TEST_CASE("the eventlog of -hr passes a budget only if its live bytes do", "[cli][figures]") {
    const Sandbox sandbox;
    sandbox.write("a.eventlog", log_with_live_bytes([](int /*i*/) { return 60 * mb; }, 5, "rts_p"));
    CHECK(sandbox.run("heapscope check a.eventlog --max-peak 20MB").status == 1);
    CHECK(sandbox.run("heapscope check a.eventlog --max-peak 40MB").status == 3);
    CHECK(sandbox.run("heapscope check a.eventlog --max-peak 70MB").status == 0);
}

TEST_CASE("the maximum residency beside a .hp file counts against the peak's budget", "[cli][figures]") {
    const Sandbox sandbox;
    sandbox.write("a.hp", steady_hp_file("ARR_WORDS\t1000000\n", "demo"));
    sandbox.write("a.txt",
                  "9,000,000,000 bytes allocated in the heap\n90,000,000 bytes maximum residency (9 sample(s))\nTotal "
                  "time 1.0s (1.0s elapsed)\n");
    CHECK(sandbox.run("heapscope check a.hp --max-peak 20MB").status == 0);
    CHECK(sandbox.run("heapscope check a.hp a.txt --max-peak 20MB --format json").json().text("/findings/0/rule") ==
          "live-peak");
}

TEST_CASE("memory in use is the most that was held, or is called a lower bound", "[cli][figures]") {
    const bool logs_returns = GENERATE(true, false);
    EventlogWriter writer;
    if (logs_returns) writer.sizes[Tag::MemoryReturn] = 16;
    writer.event(Tag::Allocated, 1, u32(0) + u64(400 * mb));
    if (logs_returns) writer.event(Tag::MemoryReturn, 1, u32(0) + u32(388) + u32(8) + u32(380));
    writer.event(Tag::GcStatistics, 1, std::string(58, '\0'));
    writer.event(Tag::HeapSize, 1, u32(0) + u64(8 << 20));
    const Sandbox sandbox;
    sandbox.write("a.eventlog", writer.file());
    const Json json(sandbox.ok("heapscope summary a.eventlog --format json"));
    CHECK(json.number("/runtime/memory_in_use_bytes") == (logs_returns ? 388 << 20 : 8 << 20));
    CHECK(json.at("/runtime/memory_in_use_exact") == logs_returns);
    CHECK(sandbox.run("heapscope check a.eventlog --max-memory 100MiB").status == (logs_returns ? 1 : 3));
    CHECK(sandbox.run("heapscope check a.eventlog --max-memory 1GiB").status == 0);
}

TEST_CASE("what the files cannot tell is not stated", "[cli][figures]") {
    const Sandbox sandbox;
    CHECK_THAT(sandbox.ok("heapscope summary $S/shop-thunks-ticky.eventlog"),
               Contains("at least") && Contains("last sample"));
    const std::string pauses = sandbox.ok("heapscope summary $S/shop-sessions.per-gc.txt");
    CHECK_THAT(pauses, Contains("median under 1.00 ms") && !Contains(" 0 s") && Contains("a second of elapsed time"));
    CHECK(Json(sandbox.ok("heapscope summary $S/shop-sessions.per-gc.txt --format json"))
              .at("/runtime/median_pause_seconds")
              .is_null());
}

TEST_CASE("what a filter leaves out of a rounded report is in no ranking", "[cli][figures]") {
    const Sandbox sandbox;
    CHECK_THAT(sandbox.ok("heapscope summary $S/shop-thunks-p.prof --exclude price"), !Contains("price"));
    CHECK(sandbox.run("heapscope summary $S/shop-thunks-p.prof --exclude price --calls price --format json")
              .json()
              .number("/time/itself/0/alloc_percent") == 0);
}

TEST_CASE("a cut list of leaks has its remainder", "[cli][figures]") {
    std::string body;
    for (int i = 1; i <= 40; ++i)
        body += fmt::format("BEGIN_SAMPLE {0}.0\nA\t{0}00000\nB\t{1}0000\nEND_SAMPLE {0}.0\n", i, std::max(0, i - 20));
    const Sandbox sandbox;
    sandbox.write("a.hp", hp_file(body));
    CHECK(Json(sandbox.ok("heapscope leaks a.hp --top 1 --format json")).number("/leaks_rest/growth_bytes") ==
          Approx(200'000).epsilon(0.1));
}

TEST_CASE("a time a little below zero is no damage, and the pool of unnamed objects no address", "[hp]") {
    const Profile profile =
        read_bytes(hp_file("BEGIN_SAMPLE -0.000424\n0x0\t8\n0x100000003\t8\nEND_SAMPLE -0.000424\n"));
    CHECK(profile.diagnostics.warnings.empty());
    CHECK(profile.heap->censuses.at(0).time == 0);
    CHECK(band_names(*profile.heap) == Strings{"(unnamed info tables)", "0x100000003"});
}

TEST_CASE("a cost centre with an empty name keeps its module and finds its caller", "[prof]") {
    const CallTree tree = *read_bytes(report_with("MAIN        MAIN   <built-in> 1 0 0.0 0.0 100.0 100.0\n"
                                                  " main       Main   A.hs:1:1 2 1 0.0 0.0 100.0 100.0\n"
                                                  "  small     Main   A.hs:2:1 3 1 10.0 10.0 10.0 10.0\n"
                                                  "            Main   A.hs:3:1 4 1 90.0 90.0 90.0 90.0\n"))
                               .tree;
    CHECK(tree.centres[tree.nodes.at(3).centre].identity() == "\nMain\nA.hs:3:1");
    CHECK(tree.nodes.at(3).parent == 1);
}

TEST_CASE("a report without its indentation gets its stacks back, or none", "[cli][figures]") {
    const std::string file = GENERATE("shop-thunks-p.prof", "shop-base-exact.prof");
    const Sandbox sandbox;
    const auto summary = [&](std::string_view edit) {
        return Json(
            sandbox.ok(fmt::format("sed -E '{}' $S/{} | heapscope summary - --format json --top 0", edit, file)));
    };
    const Json whole = summary("");
    CHECK(summary("s/^[ \\t]+//").at("/time") == whole.at("/time"));
    const Json squeezed = summary("s/^[ \\t]+//; s/ +/ /g");
    CHECK(squeezed.at("/complete") == false);
    CHECK(squeezed.at("/time/cost_centres/0/inherited_time_percent").is_null());
    CHECK(squeezed.number("/time/cost_centres/0/time_percent") ==
          Approx(whole.number("/time/cost_centres/0/time_percent")).margin(0.2));
}

TEST_CASE("rows left over after a report's end are left out", "[cli][figures]") {
    const std::string file = GENERATE("shop-thunks-p.prof", "shop-base-exact.prof");
    const std::string rest =
        GENERATE("tail -c 2500 $F", "tail -n 25 $F", "tail -n 25 $F | sed -E 's/ ([0-9]{3}) / 9\\1 /'");
    const Sandbox sandbox;
    const Json whole(sandbox.ok("heapscope summary --format json $S/" + file));
    const Json longer(sandbox.ok(fmt::format("F=$S/{}; (cat $F; {}) | heapscope summary - --format json", file, rest)));
    CAPTURE(file, rest);
    CHECK(longer.at("/time/cost_centres") == whole.at("/time/cost_centres"));
    CHECK(longer.at("/complete") == false);
}

TEST_CASE("an eventlog and the statistics of one real run agree", "[.][peers]") {
    const Sandbox sandbox;
    sandbox.ok("ghc -v0 -O -threaded -rtsopts -eventlog -outputdir objects -o ingest $ROOT/tests/data/Ingest.hs");
    for (const std::string flags : {"-N1", "-N2", "-N2 --nonmoving-gc"}) {
        CAPTURE(flags);
        sandbox.ok(fmt::format("./ingest memo lazy +RTS {} -l -sstats.txt > /dev/null", flags));
        const Json logged(sandbox.ok("heapscope summary ingest.eventlog --format json"));
        const Json stated(sandbox.ok("heapscope summary stats.txt --format json"));
        // Each figure with what the statistics' own rounding, and the start and the exit, can make of it.
        const std::map<std::string, std::pair<double, double>> figures{
            {"allocated_bytes", {0.001, 0}},     {"copied_bytes", {0, 0}},
            {"max_live_bytes", {0, 0}},          {"gc_count", {0, 0}},
            {"major_gc_count", {0, 0}},          {"gc_seconds", {0.1, 0.005}},
            {"max_pause_seconds", {0.1, 0.002}}, {"mean_pause_seconds", {0.1, 0.0002}},
            {"elapsed_seconds", {0.1, 0.05}},    {"gc_percent", {0.25, 3}}};
        for (const auto& [figure, tolerance] : figures) {
            CAPTURE(figure);
            CHECK(logged.number("/runtime/" + figure) ==
                  Approx(stated.number("/runtime/" + figure)).epsilon(tolerance.first).margin(tolerance.second));
        }
        const double memory = logged.number("/runtime/memory_in_use_bytes");
        const double peak = stated.number("/runtime/memory_in_use_bytes");
        CHECK((logged.at("/runtime/memory_in_use_exact") == true ? memory == peak : memory <= peak));
        CHECK(sandbox.run("heapscope summary ingest.eventlog stats.txt").status == 0);
    }
}

}  // namespace heapscope::test
