#include "support/support.h"

namespace heapscope::test {

TEST_CASE("check's exit status says pass, fail, error or cannot tell", "[cli][check]") {
    const auto [arguments, status] = GENERATE(table<std::string, int>({
        {"$S/average-strict-hc.hp", 0},
        {"$S/shop-thunks-hy.hp", 1},
        {"$S/shop-thunks-hy.hp --accept 'Int=a known counter'", 0},
        {"$S/shop-thunks-hy.hp --baseline $S/shop-thunks-hy.eventlog", 0},
        {"$S/shop-thunks-hy.hp --baseline $S/shop-thunks-hd.hp", 2},
        {"$S/shop-thunks-hy.hp --no-leaks", 3},
        {"$S/shop-base-exact.prof", 3},
        {"$S/shop-thunks-pj.prof --baseline $S/shop-base-exact.prof", 0},
        {"$S/shop-thunks-pj.prof --baseline $S/shop-base-exact.prof --max-cost-centre countRevenue=10%", 1},
        {"$S/pipelines-words-string.prof --baseline $S/pipelines-words-bytes.prof", 1},
        {"$S/shop-base-exact.prof --baseline $S/average-strict-hc.hp", 3},
        {"$S/shop-sessions.s.txt --max-residency 5MB", 1},
        {"$S/average-strict-hc.hp --max-peak 10%", 3},
        {"$S/average-strict-hc.hp --max-peak lots", 2},
        {"$S/average-two-pass-hy.hp --exclude STACK", 1},
        {"$S/shop-thunks-hy.hp --include Typo", 3},
        {"$S/average-strict-hc.hp --baseline $S/average-strict-hc.hp --baseline $S/average-strict-hc.prof", 3},
        {"$S/shop-thunks-p.prof --baseline $S/shop-thunks-exact.prof --max-cost-centre '^Main.loadCatalog$=0%' --floor "
         "0",
         0},
        {"$S/shop-sessions-N2.eventlog $S/shop-sessions-N2.prof --since 0.01 --max-cost-centre Main=1KB", 1},
        {"$S/names-hc.hp --baseline $ROOT/tests/data/baseline-1.json --since 0.01", 2},
        {"$A/no-censuses.hp", 3},
        {"$A/plain.hp", 3},
        {"$A/cut-in-number.hp --max-peak 1MB --allow-unfinished", 3},
        {"$A/cut-in-number.hp --max-peak 1000", 1},
        {"$A/plain.hp --baseline $A/cut-in-number.hp", 3},
        {"$A/shop-killed.hp --no-leaks --max-peak 1GB", 3},
        {"$A/shop-killed.hp --no-leaks --max-peak 1GB --allow-unfinished", 0},
        {"$A/census-later.txt --baseline $A/census.txt", 0},
    }));
    const Outcome outcome = Sandbox().run("heapscope check " + arguments);
    CAPTURE(arguments, outcome.out, outcome.err);
    CHECK(outcome.status == status);
}

TEST_CASE("a saved baseline gives the same findings as its profile, and holds no command line", "[cli][check]") {
    const auto [before, now] =
        GENERATE(table<std::string, std::string>({{"shop-base-hi.eventlog", "shop-sessions-hi.eventlog"},
                                                  {"average-strict-hc.hp", "average-two-pass-hc.hp"},
                                                  {"pipelines-hash-bytes.prof", "pipelines-hash-string.prof"}}));
    const Sandbox sandbox;
    sandbox.ok(fmt::format("heapscope check $S/{} --save-baseline base.json", before));
    CHECK(sandbox.read("base.json").size() < 4000);
    for (const char* argument : {"batches", "3000000", "words.txt"})
        CHECK_THAT(sandbox.read("base.json"), !Contains(argument));
    const Outcome stored = sandbox.run(fmt::format("heapscope check $S/{} --baseline base.json --format csv", now));
    CHECK(stored.status == 1);
    CHECK(stored.out ==
          sandbox.run(fmt::format("heapscope check $S/{} --baseline $S/{} --format csv", now, before)).out);
}

TEST_CASE("saving a run that leaks says that the leak will pass", "[cli][check]") {
    const Sandbox sandbox;
    const std::string save = "heapscope check --save-baseline baseline.json $S/";
    CHECK_THAT(sandbox.run(save + "shop-sessions-hT.hp").err, Contains("has 1 leak, which check will now let pass"));
    CHECK_THAT(sandbox.run(save + "average-strict-hy.hp").err, !Contains("let pass"));
}

TEST_CASE("a first baseline is shown with no old figures", "[cli][check]") {
    const Sandbox sandbox;
    const std::string check = "heapscope check $S/shop-sessions-hT.hp ";
    CHECK_THAT(sandbox.ok(check + "--save-baseline saved.json"), Contains("Peak heap") && !Contains("Old"));
    CHECK_THAT(sandbox.ok(check + "--baseline saved.json"), Contains("Old"));
}

TEST_CASE("a verdict says what GHC's name for list cells means", "[cli][check]") {
    const Sandbox sandbox;
    std::string growing;
    for (int i = 1; i <= 30; ++i)
        growing += fmt::format("BEGIN_SAMPLE {0}.0\nghc-prim:GHC.Types.:\t{0}000000\nEND_SAMPLE {0}.0\n", i);
    sandbox.write("app.hp", hp_file(growing, "app +RTS -hT"));
    CHECK_THAT(sandbox.ok("heapscope leaks app.hp"), Contains("in GHC.Types.: (list cells)."));
    CHECK_THAT(sandbox.run("heapscope check app.hp").out, Contains("look at GHC.Types.: (list cells)."));
    CHECK_THAT(sandbox.ok("sed 's/-hT/-hm/; s/ghc-prim:GHC.Types.:/STACK/' app.hp | heapscope leaks -"),
               Contains("in STACK."));
}

TEST_CASE("a baseline in the first format still opens", "[cli][check]") {
    const Json json(
        Sandbox().ok("heapscope diff $ROOT/tests/data/baseline-1.json $S/names-hc.prof "
                     "$S/names-hc.eventlog --format json"));
    CHECK(json.size("/totals") >= 6);
    for (const auto& total : json.at("/totals")) CHECK(total["change"].get<double>() == 0);
}

TEST_CASE("a baseline in the first format still knows its leaks, and catches a regression", "[cli][check]") {
    const Sandbox sandbox;
    const std::string check = "heapscope check $S/names-hc.eventlog $S/names-hc.prof --format json --baseline ";
    CHECK_THAT(sandbox.ok(check + "$ROOT/tests/data/baseline-1.json"), Contains("The baseline has it too"));

    sandbox.ok(R"(sed -E '/"whole"/s/"peak":[0-9]+/"peak":9000000/' $ROOT/tests/data/baseline-1.json > lower.json)");
    CHECK(sandbox.run(check + "lower.json").json().text("/findings/0/rule") == "peak");
}

TEST_CASE("several runs are saved in one baseline, and each counts", "[cli][check]") {
    const Sandbox sandbox;
    for (const auto& [name, bytes] : std::map<std::string, std::size_t>{
             {"a", 10'000'000}, {"b", 10'100'000}, {"odd", 30'000'000}, {"worse", 14'000'000}})
        sandbox.write(name + ".hp", steady_hp_file(fmt::format("A\t{}\n", bytes)));
    sandbox.ok("heapscope check odd.hp --rerun a.hp --rerun b.hp --save-baseline three.json");
    CHECK(sandbox.run("heapscope check worse.hp --baseline three.json").status == 1);
    CHECK(sandbox.run("heapscope check worse.hp --rerun a.hp --rerun b.hp --baseline three.json").status == 0);
}

TEST_CASE("other arguments than the baseline's are pointed out, and then saving is not offered", "[cli][check]") {
    const Sandbox sandbox;
    sandbox.ok("heapscope check $S/pipelines-hash-string.prof --save-baseline base.json");
    const Outcome outcome = sandbox.run("heapscope check $S/pipelines-hash-bytes.prof --baseline base.json");
    CHECK_THAT(outcome.err, Contains("other arguments"));
    CHECK_THAT(outcome.out, !Contains("--save-baseline") && Contains("Time fell"));
}

TEST_CASE("a failed save leaves the old baseline whole", "[cli][check]") {
    const std::string command =
        GENERATE("heapscope check $A/cut-in-number.hp", "heapscope check $A/no-censuses.hp",
                 "ulimit -f 0; heapscope check $S/names-hc.hp", "heapscope check $A/plain.hp --baseline base.json");
    const Sandbox sandbox;
    sandbox.ok("heapscope check $A/plain.hp --save-baseline base.json");
    const std::string before = sandbox.read("base.json");
    CHECK(sandbox.run(command + " --save-baseline base.json").status >= 2);
    CHECK(sandbox.read("base.json") == before);
    CHECK(sandbox.files() == Strings{"base.json"});
}

TEST_CASE("a run that fails against its baseline is not saved as the next", "[cli][check]") {
    const Sandbox sandbox;
    CHECK(sandbox
              .run("heapscope check $S/average-two-pass-hy.hp --baseline $S/average-strict-hy.hp --save-baseline "
                   "next.json")
              .status == 1);
    CHECK(sandbox.files().empty());
}

TEST_CASE("a bad baseline is a clear error", "[cli][check]") {
    const auto [edit, message] =
        GENERATE(table<std::string, std::string>({{"head -n 12", "not valid JSON"},
                                                  {"sed '4i<<<<<<< HEAD'", "merge conflict"},
                                                  {R"(sed 's/"mean":[0-9]*/"mean":-1/')", "\"mean\" should be"},
                                                  {R"(sed 's/baseline": 2/baseline": 9/')", "later heapscope"}}));
    const Outcome outcome =
        Sandbox().run(fmt::format("heapscope check $A/plain.hp --save-baseline good.json; {} good.json > bad.json; "
                                  "heapscope check $A/plain.hp --baseline bad.json",
                                  edit));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(message));
}

TEST_CASE("heapscope.toml is found in the current folder, as Windows saves it too", "[cli][check]") {
    const Sandbox sandbox;
    sandbox.write("heapscope.toml", "\xEF\xBB\xBF[budget]  \r\npeak = \"1 KB\"\r\n");
    CHECK(sandbox.run("heapscope check $A/plain.hp --format json").json().text("/findings/0/rule") == "peak");
    CHECK(sandbox.run("heapscope check $A/plain.hp --max-peak 2KB").status == 0);
}

TEST_CASE("CI formats point at the source line and keep names as text", "[cli][check]") {
    const Sandbox sandbox;
    CHECK_THAT(sandbox.run("heapscope check $S/shop-thunks-hc.eventlog --format github --source-root app").out,
               StartsWith("::error file=app/Shop.hs,line=54,title=heapscope%3A leak in countRevenue"));
    const std::string junit = sandbox.run("heapscope check $S/names-hc.hp --format junit").out;
    CHECK_THAT(junit, Contains(R"(tests="1" failures="1" errors="0")"));
    CHECK_THAT(junit, Contains("&#60;/script&#62;"));
    CHECK_THAT(junit, !Contains("</script>"));
}

TEST_CASE("diff shows what was saved and where, down to one object", "[cli][diff]") {
    const Sandbox sandbox;
    CHECK(Json(sandbox.ok("heapscope diff $S/pipelines-hash-{string,bytes}.prof -o a.svg --format json"))
              .text("/cost_centres/0/name") == "Main.hashLetters");
    const Json censuses(sandbox.ok("heapscope diff $A/census{,-later}.txt -o b.svg --format json"));
    CHECK(censuses.size("/bands") == 2);
    CHECK(censuses.number("/bands/1/count_change") == 1);
    CHECK_THAT(sandbox.run("heapscope diff $S/shop-thunks-p{a,j}.prof").err, Contains("RTS flags differ"));
}

TEST_CASE("leaks explains a finding, or names the flag that would let it tell", "[cli][leaks]") {
    const Sandbox sandbox;
    CHECK_THAT(
        Json(sandbox.ok("heapscope leaks $S/shop-thunks-hd.hp -o a.svg --format json")).text("/leaks/0/explanation"),
        Contains("These are thunks"));
    const Json few(sandbox.ok("heapscope leaks $A/plain.hp --format json"));
    CHECK(few.size("/leaks") == 0);
    CHECK_THAT(few.text("/headline"), Contains("+RTS -i"));
}

TEST_CASE("with the real compiler, the gate passes healthy runs and names each planted fault", "[.][peers]") {
    const Sandbox sandbox;
    sandbox.ok("ghc -v0 -O -prof -fprof-auto-top -rtsopts -outputdir objects -o ingest $ROOT/tests/data/Ingest.hs");
    for (const std::string load : {"window", "memo", "batches", "compact"}) {
        const auto check = [&](std::string_view fault, std::string_view options) {
            return sandbox.run(fmt::format(
                "./ingest {} {} +RTS -hc -V0 -i0 -A2m -P > /dev/null && heapscope check ingest.hp ingest.prof "
                "--format json {}",
                load, fault, options));
        };
        CAPTURE(load);
        REQUIRE(check("none", "--save-baseline base.json").status == 0);
        const Outcome healthy = check("none", "--baseline base.json");
        INFO(healthy.out);
        CHECK(healthy.status == 0);
        for (const auto& [fault, culprit] :
             std::map<std::string, std::string>{{"lazy", "tally"}, {"late", "register"}}) {
            const Outcome leaking = check(fault, "--baseline base.json");
            INFO(leaking.out);
            REQUIRE(leaking.status == 1);
            CHECK_THAT(leaking.json().text("/findings/0/band"), Contains(culprit));
        }
    }
}

}  // namespace heapscope::test
