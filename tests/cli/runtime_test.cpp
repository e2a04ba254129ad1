#include <fmt/format.h>

#include "support/eventlog_writer.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

constexpr double mebibyte = 1 << 20;

double sum_of_parts(const nlohmann::json& account) {
    double sum = 0;
    for (const auto& [key, part] : account.items())
        sum += key.ends_with("_bytes") && part.is_number() ? part.get<double>() : 0;
    return sum;
}

/// In each of 100 seconds, sixty workers start on one capability and finish on another, whose buffer is written first.
/// So many watchers start too, and block until the runtime ends them after its last collection.
std::string log_with_threads(std::uint32_t watchers_each_second) {
    EventlogWriter starts;
    starts.sizes.insert({{Tag::CreateThread, 4}, {Tag::ThreadLabel, EventlogWriter::variable}});
    EventlogWriter ends = starts;
    std::vector<std::uint32_t> watchers;
    std::uint32_t thread = 0;
    for (int second = 0; second < 100; ++second) {
        for (std::uint32_t i = 0; i < 60 + watchers_each_second; ++i) {
            starts.event(Tag::CreateThread, second + 0.1, u32(++thread));
            starts.event(Tag::ThreadLabel, second + 0.1,
                         u32(thread) + (i < 60 ? fmt::format("worker {}", thread) : "watcher"));
            starts.event(Tag::StopThread, second + 0.2, u32(thread) + u16(7) + u32(0));
            ends.event(Tag::StopThread, second + 0.3, u32(thread) + u16(i < 60 ? 5 : 12) + u32(0));
            if (i >= 60) watchers.push_back(thread);
        }
        starts.event(Tag::GcStart, second + 0.5);
        starts.event(Tag::GcEnd, second + 0.6);
    }
    for (const std::uint32_t watcher : watchers) ends.event(Tag::StopThread, 99.7, u32(watcher) + u16(5) + u32(0));
    return starts.header() + ends.block(1) + starts.block(0) + EventlogWriter::end();
}

Json summary_of_tuning(const Sandbox& sandbox, const std::string& arguments) {
    return Json(sandbox.ok(fmt::format(
        "./tuning {} -l-agu -sstats.txt && heapscope summary tuning.eventlog stats.txt --format json", arguments)));
}

}  // namespace

TEST_CASE("a heap that rises and falls has no gap to the live bytes of +RTS -S", "[cli][runtime]") {
    const Json summary(Sandbox().ok("heapscope summary $ROOT/tests/data/shop-batches.* --format json"));
    CHECK(summary.number("/heap/live_mean_bytes") == Approx(summary.number("/heap/mean_bytes")).epsilon(0.002));
}

TEST_CASE("the parts of memory add up to the memory in use, and healthy runs get no advice", "[cli][runtime]") {
    const Sandbox sandbox;
    Strings files = samples_ending(".eventlog");
    std::ranges::copy(samples_ending(".txt"), std::back_inserter(files));
    std::size_t accounts = 0;
    for (const std::string& file : files) {
        CAPTURE(file);
        const Json summary(sandbox.ok("heapscope summary --format json " + file));
        if (!summary.has("/runtime/memory/live_bytes")) continue;
        ++accounts;
        CHECK(sum_of_parts(summary.at("/runtime/memory")) == summary.number("/runtime/memory_in_use_bytes"));
        for (const auto& moment : summary.at("/runtime/memory_over_time"))
            CHECK(sum_of_parts(moment) <= summary.number("/runtime/memory_in_use_bytes"));
        CHECK(summary.size("/runtime/advice") == 0);
    }
    CHECK(accounts > 4);
}

TEST_CASE("threads are counted by label in any order of buffers, and those that pile up are a leak", "[cli][runtime]") {
    const Sandbox sandbox;
    sandbox.write("leaking.eventlog", log_with_threads(5));
    sandbox.write("healthy.eventlog", log_with_threads(0));
    const Json summary(sandbox.ok("heapscope summary leaking.eventlog --format json"));
    CHECK(
        summary.at("/runtime/threads/0") ==
        nlohmann::json{
            {"label", "watcher"}, {"started", 500}, {"alive", 500}, {"most_alive", 500}, {"state", "blocked in STM"}});
    CHECK(summary.text("/runtime/threads/1/label") == "worker #");
    CHECK(summary.number("/runtime/threads/1/started") == 6000);
    CHECK(summary.number("/runtime/threads/1/alive") == 0);

    CHECK(Json(sandbox.ok("heapscope leaks leaking.eventlog --format json")).text("/headline") ==
          "500 watcher threads started and none finished.");
    CHECK(Json(sandbox.ok("heapscope leaks healthy.eventlog --format json")).size("/leaks") == 0);
    CHECK_THAT(sandbox.run("heapscope check leaking.eventlog --save-baseline old.json").err, Contains("has 1 leak"));
    const auto fails = [&](const std::string& options) {
        return sandbox.run("heapscope check leaking.eventlog " + options).status == 1;
    };
    CHECK(fails(""));
    CHECK(fails("--baseline healthy.eventlog"));
    CHECK(!fails("--baseline old.json"));
    CHECK(!fails("--accept watcher=known"));
}

TEST_CASE("statistics give pauses by generation, the parallel balance, and budgets for both", "[cli][runtime]") {
    const Sandbox sandbox;
    sandbox.write("stats.txt",
                  "  9,000,000,000 bytes allocated in the heap\n  2,000,000,000 bytes copied during GC\n     "
                  "50,000,000 bytes maximum residency (9 sample(s))\n"
                  "            180 MiB total memory in use (0 MiB lost due to fragmentation)\n  Gen  0       500 "
                  "colls,   500 par   21.000s   3.000s     0.0060s    0.0100s\n"
                  "  Gen  1         9 colls,     8 par    3.000s   0.400s     0.0444s    0.0800s\n  Parallel GC work "
                  "balance: 2.00% (serial 0%, perfect 100%)\n"
                  "  TASKS: 18 (1 bound, 17 peak workers (17 total), using -N8)\n  GC      time   24.000s  (  3.400s "
                  "elapsed)\n  Total   time   30.000s  ( 10.000s elapsed)\n");
    const Json summary(sandbox.ok("heapscope summary stats.txt --format json"));
    CHECK(summary.number("/runtime/generations/1/max_pause_seconds") == 0.08);
    CHECK(summary.number("/runtime/gc_balance_percent") == 2);
    CHECK(summary.at("/runtime/memory/nursery_bytes").is_null());
    CHECK(summary.text("/runtime/advice/0/flag") == "-qg");
    for (const auto& [budget, status] : std::map<std::string, int>{{"--max-pause 50ms", 1},
                                                                   {"--max-pause 100ms", 0},
                                                                   {"--max-gc-share 30%", 1},
                                                                   {"--max-gc-share 35%", 0},
                                                                   {"--max-gc-share 1s", 2}}) {
        CAPTURE(budget);
        CHECK(sandbox.run("heapscope check stats.txt " + budget).status == status);
    }
    sandbox.write("heapscope.toml", "[budget]\npause = \"50ms\"\ngc-share = \"30%\"\n");
    CHECK(sandbox.run("heapscope check stats.txt --format json").json().size("/findings") == 2);
    CHECK(sandbox.run("heapscope check $S/shop-base-hi.eventlog --max-pause 1us --max-gc-share 100%").status == 3);
}

TEST_CASE("a name that the optimiser made up gets a hint", "[cli][runtime]") {
    const Sandbox sandbox;
    const auto summary_with = [&](const std::string& row) {
        sandbox.write("app.prof",
                      "Time and Allocation Profiling Report\n\ndemo +RTS -p -RTS\n\ntotal time = 1.00 secs (1000 ticks "
                      "@ 1000 us)\ntotal alloc = 1,000 bytes\n\n"
                      "COST CENTRE MODULE SRC      no. entries %time %alloc %time %alloc\n\nMAIN MAIN <built-in> 1 0 "
                      "0.0 0.0 100.0 100.0\n main Main A.hs:1:1-9 2 1 10.0 10.0 100.0 100.0\n  " +
                          row + " 3 1 90.0 90.0 90.0 90.0\n");
        return sandbox.ok("heapscope summary app.prof --format json");
    };
    CHECK_THAT(summary_with("main11 Main <no location info>"), Contains("main11 is a name that the optimiser gave"));
    CHECK_THAT(summary_with("sha256 Main A.hs:5:1-9"), !Contains("optimiser"));
}

TEST_CASE("following the advice has the effect that it predicts", "[.][peers][runtime]") {
    const Sandbox sandbox;
    sandbox.ok(
        "${GHC:-ghc} -v0 -w -O -threaded -rtsopts -eventlog -outputdir objects -o tuning $ROOT/tests/data/Tuning.hs");
    for (const auto& [arguments, remedy] :
         std::map<std::string, std::string>{{"records 2000 1500000 +RTS -A256m", "smaller-nursery"},
                                            {"records 300000 1100000 +RTS", "compaction"},
                                            {"pinned 40000 100000", "movable-strings"}}) {
        CAPTURE(arguments);
        // Before GHC 9.2 a census counts pinned blocks whole, so only the snapshots of record show their waste.
        const Json advised = remedy != "movable-strings"
                                 ? summary_of_tuning(sandbox, arguments)
                                 : Json(sandbox.ok("heapscope record -o run -- ./tuning " + arguments +
                                                   " > /dev/null && heapscope summary run --format json"));
        REQUIRE(advised.text("/runtime/advice/0/remedy") == remedy);
        const Json after = summary_of_tuning(sandbox, remedy == "movable-strings"
                                                          ? "movable 40000 100000 +RTS"
                                                          : arguments + " " + advised.text("/runtime/advice/0/flag"));
        const double now = advised.number("/runtime/advice/0/now");
        CHECK(now - after.number("/runtime/memory_in_use_bytes") ==
              Approx(now - advised.number("/runtime/advice/0/expected")).epsilon(0.25));
        for (const auto& advice : after.at("/runtime/advice")) CHECK(advice["remedy"] != remedy);
    }
    CHECK(summary_of_tuning(sandbox, "records 10 1000000 +RTS").size("/runtime/advice") == 0);

    for (const auto& [kind, hint] :
         std::map<std::string, std::string>{{"malloc", "never freed"}, {"finalised", "ForeignPtr"}}) {
        const Json verdict(sandbox.ok(fmt::format("heapscope record --format json -- ./tuning {} 100000 20000", kind)));
        CHECK(verdict.text("/leaks/0/kind") == "outside-heap");
        CHECK_THAT(verdict.text("/leaks/0/explanation"), Contains(hint));
    }
    CHECK(Json(sandbox.ok("heapscope summary tuning-run --format json")).number("/runtime/memory/outside_heap_bytes") >
          60 * mebibyte);
    CHECK(Json(sandbox.ok("heapscope record --format json -- ./tuning finalised 10 20000")).size("/leaks") == 0);
}

}  // namespace heapscope::test
