// These run real programs. GHC names another compiler, with any flags that it needs.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/analysis.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

void compile_program(const Sandbox& sandbox, std::string_view name, std::string_view flags) {
    sandbox.ok(fmt::format(
        "cp $ROOT/tests/data/{0}.hs . && ${{GHC:-ghc}} -v0 -w -outputdir objects -o program {0}.hs {1}", name, flags));
}

/// Runs `commands` once the zoo is ready, with its process in $zoo. Then it must end as it does when left alone.
void beside_the_zoo(const Sandbox& sandbox, std::string_view arguments, std::string_view commands) {
    sandbox.ok(
        fmt::format("rm -f input output; mkfifo input; ./program {} < input > output & zoo=$!; exec 3> input; "
                    "until [ -s output ]; do sleep 0.02; done; sleep 0.1; {}; exec 3>&-; wait $zoo",
                    arguments, commands));
    CHECK(sandbox.read("output") == "ready\n31\n");
}

/// The census does not count pinned arrays rightly.
std::map<std::string, Bytes> without_byte_arrays(std::map<std::string, Bytes> census) {
    census.erase("ARR_WORDS");
    return census;
}

}  // namespace

TEST_CASE("a walk equals GHC's own census, for every kind of object", "[.][peers][snapshot]") {
    // Before GHC 9.2, a profiled build counts threads only with -xt.
    const auto [flags, runtime_flags] = GENERATE(
        table<std::string, std::string>({{"-O0", ""}, {"-O -threaded", "-N2"}, {"-O -prof -fprof-auto", "-xt"}}));
    CAPTURE(flags);
    const Sandbox sandbox;
    compile_program(sandbox, "Zoo", flags + " -rtsopts");
    const bool is_old = sandbox.ok("./program +RTS --info").find("\"9.0.") != std::string::npos;
    beside_the_zoo(sandbox, fmt::format("busy +RTS -hT -i0 {}", runtime_flags == "-xt" && !is_old ? "" : runtime_flags),
                   "heapscope snapshot $zoo");

    const std::string file = sandbox.read("program-1.snapshot");
    const auto walked = without_byte_arrays(by_name(*Analysis({read_bytes(file)}, {}).profile().heap).front());
    const auto censuses = by_name(*read_bytes(sandbox.read("program.hp")).heap);
    const auto differences = [&](const auto& census) {
        return std::ranges::count_if(walked, [&](const auto& band) {
            return !census.contains(band.first) || census.at(band.first) != band.second;
        });
    };
    CHECK(walked == without_byte_arrays(std::ranges::min(censuses, {}, differences)));
    for (const char* const kind : {"AP", "AP_STACK", "BCO", "BLACKHOLE", "BLOCKING_QUEUE", "COMPACT_NFDATA", "FUN",
                                   "MUT_ARR_PTRS_CLEAN", "MUT_PRIM", "PAP", "PRIM", "SMALL_MUT_ARR_PTRS_CLEAN", "STACK",
                                   "THUNK_1_0", "TREC_CHUNK", "TSO", "TVAR", "WEAK"}) {
        CAPTURE(kind);
        CHECK(walked.contains(kind));
    }
    CHECK(walked.contains("CONTINUATION") == !is_old);
    if (flags == "-O0") CHECK(walked.contains("THUNK_SELECTOR"));
}

TEST_CASE("a snapshot harms no program, busy or idle, even if heapscope dies, and holds none of its data",
          "[.][peers][snapshot]") {
    const Sandbox sandbox;
    compile_program(sandbox, "Zoo", GENERATE("-g", "-g -threaded"));
    for (const char* const mode : {"busy", "idle"}) {
        CAPTURE(mode);
        beside_the_zoo(sandbox, mode,
                       "rm -f *.snapshot; for signal in KILL INT; do for delay in $(seq 2 3 40); do "
                       "timeout -s $signal ${delay}e-3 heapscope snapshot $zoo -o /dev/null || true; done; done; "
                       "heapscope snapshot $zoo -o /dev/full 2> full || true; heapscope snapshot $zoo -o zoo.snapshot");
        CHECK_THAT(sandbox.read("full"), Contains("space"));
        CHECK_THAT(sandbox.ok("heapscope retainers zoo.snapshot --top 0"), Contains("secret") && Contains("Zoo.hs:31"));
        const Profile profile = read_bytes(sandbox.read("zoo.snapshot"));
        for (const ObjectKind& kind : profile.snapshots.front().kinds)
            CHECK_THAT(kind.band + kind.table.label + kind.state, !Contains("hunter"));
    }

    sandbox.ok("strip program");
    beside_the_zoo(sandbox, "idle", "heapscope snapshot $zoo 2> stripped || heapscope snapshot $$ 2> shell || true");
    CHECK_THAT(sandbox.read("stripped"), Contains("stripped") && Contains("cabal build"));
    CHECK_THAT(sandbox.read("shell"), Contains("not a program that GHC built"));
}

TEST_CASE("record names the holder of each kind of leak, in a build with no flags for profiling",
          "[.][peers][snapshot]") {
    const Sandbox sandbox;
    compile_program(sandbox, "Holders", "-O -g -threaded");
    CHECK(Json(sandbox.ok("heapscope record --format json -- ./program none")).text("/verdict") == "clean");
    for (const auto& [fault, path, cause] : std::vector<std::array<std::string, 3>>{
             {"history", "TVar > a Map > 500 User > 500 lists with", "collection"},
             {"queue", "TQueue (field 2) > TVar > a list of", "channel"},
             {"lazy", "Service (field 3) > IORef > a Map > 50 chains with", "thunk-chain"},
             {"finished", " finished threads", "finished-threads"},
             {"pinned", "Service (field 5) > IORef > a list of", "pinned-blocks"},
             {"slices", "Service (field 5) > IORef > a list of", "slices"}}) {
        const std::string output = sandbox.ok("heapscope record --format json -- ./program " + fault);
        INFO(output);
        CHECK_THAT(Json(output).text("/leaks/0/holder/summary"), Contains(path));
        CHECK(Json(output).text("/leaks/0/holder/cause") == cause);
    }
    // Two maps share the events, and either may come first.
    const Json shared(sandbox.ok("heapscope record --format json -- ./program shared"));
    CHECK_THAT(shared.text("/leaks/0/holder/summary") + shared.text("/leaks/0/other_holders/0/summary"),
               Contains("top-level value audit at Holders.hs:23 > IORef") && Contains("Service (field 6) > IORef"));
    CHECK(Json(sandbox.ok("heapscope retainers program-run --of Event --format json")).size("/holders") == 3);
    CHECK(std::stoi(sandbox.ok("ls program-run/*.snapshot | wc -l")) <= 3);
}

}  // namespace heapscope::test
