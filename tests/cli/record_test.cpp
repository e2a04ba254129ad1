#include "support/support.h"

namespace heapscope::test {
namespace {

void compile_subject(const Sandbox& sandbox, std::string_view flags) {
    sandbox.ok(fmt::format("cp $ROOT/tests/data/Subject.hs . && ghc -v0 -O -outputdir objects -o subject Subject.hs {}",
                           flags));
}

/// What GHC before 9.4 needs to write an eventlog, and later ones only warn of.
constexpr std::string_view with_eventlog = "-eventlog -w";

}  // namespace

TEST_CASE("record finds a leak in one run of each kind of build, and its folder outlives the program",
          "[.][peers][record]") {
    const auto [flags, culprit] = GENERATE(table<std::string, std::string>({{"-rtsopts", "Bin"},
                                                                            {"-rtsopts -threaded -eventlog -w", "Bin"},
                                                                            {"-rtsopts=ignore", "Bin"},
                                                                            {"-rtsopts=ignoreAll", "Bin"},
                                                                            {"-rtsopts -prof -fprof-auto", "serve"}}));
    CAPTURE(flags);
    const Sandbox sandbox;
    compile_subject(sandbox, flags);
    const Json verdict(sandbox.ok("heapscope record --format json -- ./subject leak"));
    CHECK_THAT(verdict.text("/leaks/0/band"), Contains(culprit));
    CHECK(sandbox.read("starts") == "started\n");
    CHECK(sandbox.ok("ls") == "Subject.hs\nobjects\nstarts\nsubject\nsubject-run\n");
    CHECK_THAT(page_data(sandbox.read("subject-run/report.html")), Contains(culprit));
    CHECK_THAT(sandbox.read("subject-run/resident.tsv"), Contains("\n0."));

    sandbox.ok("rm subject && mv subject-run moved");
    const double censuses = Json(sandbox.ok("heapscope summary moved/ --format json")).at("/heap/censuses");
    CHECK((censuses >= 20 && censuses <= 500));
    CHECK(sandbox.run("heapscope check moved").status == 1);
    CHECK(sandbox.run("heapscope check moved --baseline moved").status == 0);
}

TEST_CASE("a recorded program keeps its arguments, input, output and folder, and its children get no flags",
          "[.][peers][record]") {
    const Sandbox sandbox;
    compile_subject(sandbox, GENERATE("-rtsopts", "-rtsopts=ignore"));
    const std::string words = " echo '[a,b]' -- -o 'x y'";
    const std::string alone = sandbox.ok("echo input | ./subject" + words);
    CHECK_THAT(alone, Contains("Nothing"));
    CHECK_THAT(sandbox.ok("echo input | heapscope record -- ./subject" + words), StartsWith(alone));
}

TEST_CASE("a build that allows too little is not run, and is told the flag to add", "[.][peers][record]") {
    const auto [flags, options, advice] =
        GENERATE(table<std::string, std::string, std::string>({{"-rtsopts=none", "--no-snapshots", "-rtsopts"},
                                                               {"-rtsopts=ignoreAll -optl-s", "", "-rtsopts"},
                                                               {"", "--repeatable", "-rtsopts"},
                                                               {"-rtsopts", "--by retainer", "-prof"}}));
    CAPTURE(flags);
    const Sandbox sandbox;
    compile_subject(sandbox, flags);
    const Outcome outcome = sandbox.run(fmt::format("heapscope record {} -- ./subject leak", options));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains("with " + advice));
    CHECK(sandbox.ok("ls") == "Subject.hs\nobjects\nsubject\n");
}

TEST_CASE("a stripped default build gives its collections, and says what censuses and snapshots need",
          "[.][peers][record]") {
    const Sandbox sandbox;
    compile_subject(sandbox, fmt::format("{} -optl-s", with_eventlog));
    const Outcome outcome = sandbox.run("heapscope record -- ./subject leak");
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, Contains("link it with -rtsopts") && Contains("stripped"));
    CHECK(Json(sandbox.ok("heapscope summary subject-run --format json")).at("/runtime/gc_count") > 10);
}

TEST_CASE("a service is stopped with its files whole, and a failure costs no earlier run", "[.][peers][record]") {
    const Sandbox sandbox;
    compile_subject(sandbox, fmt::format("-rtsopts -threaded {}", with_eventlog));
    for (const std::string stop :
         {"--for 1s -- ./subject serve",
          "-- ./subject serve & until [ -s starts ]; do sleep 0.1; done; sleep 0.5; kill -TERM $!; wait $!",
          "-- ./subject serve & until [ -s starts ]; do sleep 0.1; done; sleep 0.5; kill -INT $!; wait $!"}) {
        CAPTURE(stop);
        sandbox.ok("rm -f starts; heapscope record -o run " + stop);
        CHECK(Json(sandbox.ok("heapscope summary run --format json")).at("/complete") == true);
    }

    sandbox.ok("timeout --preserve-status 1.5 heapscope record -o run -- ./subject serve");
    CHECK(Json(sandbox.ok("heapscope summary run --format json")).at("/complete") == true);

    const std::string earlier = sandbox.read("run/run.hp");
    const Outcome failed = sandbox.run("heapscope record -o run -- ./subject fail");
    CHECK(failed.status == 2);
    CHECK_THAT(failed.err, Contains("exited with status 7") && Contains("run-failed"));
    CHECK(sandbox.read("run/run.hp") == earlier);
    sandbox.ok("heapscope chart run-failed");

    sandbox.write("run/notes.txt", "mine");
    CHECK_THAT(sandbox.run("heapscope record -o run -- ./subject leak").err, Contains("notes.txt"));
    CHECK(sandbox.read("run/notes.txt") == "mine");

    compile_subject(sandbox, fmt::format("-rtsopts -fforce-recomp {}", with_eventlog));
    const auto sizes = [&] {
        return sandbox.ok(
            "heapscope record --repeatable -o same -- ./subject leak > /dev/null && heapscope export same --to csv "
            "--heap | grep Session | cut -d, -f3-");
    };
    const std::string first = sizes();
    CHECK_THAT(first, Contains("Session,"));
    sandbox.ok("heapscope check same --save-baseline same.json");
    CHECK(first == sizes());
    CHECK(sandbox.run("heapscope check same --baseline same.json --max-mean 0.2% --max-peak 0.2% --floor 0").status ==
          0);

    sandbox.ok("GHCRTS=-smine.txt heapscope record -o own -- ./subject leak");
    CHECK_THAT(sandbox.read("mine.txt"), Contains("bytes allocated in the heap"));
}

TEST_CASE("record builds what cabal would run, beside the project's own build", "[.][peers][record]") {
    const Sandbox sandbox;
    sandbox.ok("cp $ROOT/tests/data/Subject.hs . && mkdir home && touch home/config");
    const std::string component =
        "\n  main-is: Subject.hs\n  default-language: Haskell2010\n  build-depends: base, containers, directory\n";
    sandbox.write("demo.cabal", "cabal-version: 2.4\nname: demo\nversion: 1\nexecutable app" + component +
                                    "test-suite checks\n  type: exitcode-stdio-1.0" + component);
    for (const std::string command : {"run app -- leak", "test --test-options=leak"}) {
        CAPTURE(command);
        const Json verdict(sandbox.ok("CABAL_DIR=$PWD/home heapscope record --format json -- cabal " + command));
        CHECK(verdict.text("/verdict") == "leak");
    }
    CHECK_THAT(sandbox.ok("CABAL_DIR=$PWD/home heapscope record -- cabal run -- echo < /dev/null"),
               Contains("Nothing\nJust \"/"));
    CHECK_THAT(sandbox.ok("ls"), Contains("app-run") && Contains("checks-run") && Contains("dist-heapscope") &&
                                     !Contains("dist-newstyle"));
}

TEST_CASE("the executable names -hi bands, stripped or not, and another is refused", "[.][peers][record]") {
    const std::string flags = GENERATE("-g", "-g -prof");
    const Sandbox sandbox;
    compile_subject(sandbox, flags);
    sandbox.write("run.hp", steady_hp_file(sandbox.ok("./subject bands"), "subject"));
    const auto names = [&](const std::string& options) {
        return sandbox.ok("heapscope summary run.hp --format csv " + options);
    };
    CHECK_THAT(names("subject"), Contains("Subject.hs:18") && Contains("Bin (CONSTR) Data.Map.Internal") &&
                                     Contains("Session (CONSTR_0_2) Main") && !Contains("0x"));
    CHECK_THAT(names("subject --by package"), Contains("containers,"));

    sandbox.ok("strip --strip-debug subject");
    CHECK_THAT(names("subject"), Contains("Main?"));
    sandbox.ok("strip subject");
    CHECK_THAT(names("subject"), Contains("Session (CONSTR_0_2) Main") && Contains("THUNK") && !Contains("0x"));

    compile_subject(sandbox, "-O0 -fforce-recomp");
    CHECK_THAT(sandbox.run("heapscope summary run.hp subject").err,
               Contains("not the executable that wrote the profile"));
}

TEST_CASE("record runs no program that is not Haskell", "[cli][record]") {
    const Sandbox sandbox;
    sandbox.ok(R"(printf '#!/bin/sh\ntouch ran\n' > script && chmod +x script)");
    for (const std::string program : {"touch ran", "./script"}) {
        const Outcome outcome = sandbox.run("heapscope record -- " + program);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, Contains("not an executable that GHC built"));
    }
    CHECK(sandbox.files() == Strings{"script"});
    CHECK_THAT(sandbox.run("heapscope record -- stack run").err, Contains("stack build"));
}

TEST_CASE("a run folder in the first format opens with its names", "[cli][record]") {
    CHECK_THAT(Json(Sandbox().ok("heapscope leaks $ROOT/tests/data/run-1 --format json")).text("/leaks/0/source"),
               StartsWith("Shop.hs:54"));
}

TEST_CASE("watch prints a line for what is new, and ends with the run", "[cli][watch]") {
    const std::string lines = Sandbox().ok(
        "head -c 4000 $S/shop-sessions-hT.hp > app.hp; heapscope watch app.hp --interval 20ms > lines & "
        "until [ -s lines ]; do sleep 0.02; done; tail -c +4001 $S/shop-sessions-hT.hp >> app.hp; wait $! && cat "
        "lines");
    CHECK_THAT(lines, StartsWith("At ") && Contains("Too early to tell.") && Contains("after 29 censuses") &&
                          Contains("Growing so far") && !Contains("\x1b"));
}

}  // namespace heapscope::test
