// What the program does when the input or the machine is against it.
#include "fuzz/exercise.h"
#include "parsers/command_line.h"
#include "parsers/snapshot/file.h"
#include "render/export/export.h"
#include "support/eventlog_writer.h"
#include "support/support.h"

namespace heapscope::test {

TEST_CASE("the fuzzers' seeds and past findings go through every analysis and writer", "[fuzz]") {
    std::size_t taken = 0;
    for (const auto& entry : fs::recursive_directory_iterator(awkward(".."))) {
        if (!entry.is_regular_file()) continue;
        CAPTURE(entry.path());
        const std::string bytes = contents(entry.path());
        for (const char* target : {"hp", "prof", "json", "statistics", "eventlog", "ghc-debug", "snapshot", "baseline"})
            taken += exercise(target, bytes) ? 1 : 0;
        for (const char* target : {"config", "scenarios", "executable", "folder"})
            CHECK_NOTHROW(exercise(target, bytes));
    }
    for (const auto& [extension, target] : std::map<std::string, std::string>{
             {".hp", "hp"}, {".eventlog", "eventlog"}, {".txt", "statistics"}, {".snapshot", "snapshot"}}) {
        for (const std::string& path : samples_ending(extension)) CHECK(exercise(target, contents(path)));
    }
    for (const std::string& path : samples_ending(".prof"))
        CHECK((exercise("prof", contents(path)) || exercise("json", contents(path))));
    CHECK(taken > 50);
}

TEST_CASE("a .hp that is written and read again is equal", "[export][property]") {
    std::mt19937 random(GENERATE(range(0U, 20U)));
    const Profile profile{.run = run_of_job("de\"mo +RTS -hT"), .heap = random_heap(random)};
    std::string text;
    write_hp(profile, profile.heap->censuses, [&](std::string_view bytes) { text += bytes; });
    const Profile again = read_bytes(text);
    CHECK(again.diagnostics.complete());
    CHECK(again.run.command == profile.run.command);
    CHECK(by_name(*again.heap) == by_name(*profile.heap));
    CHECK(std::ranges::equal(again.heap->censuses, profile.heap->censuses, {}, &Census::time, &Census::time));
}

TEST_CASE("input past a limit is refused, in bounded memory", "[cli][unsanitized]") {
    const auto [source, message] = GENERATE(table<std::string, std::string>({
        {"head -n 7 $A/plain.hp; yes | tr -d '\\n'", "bytes in one line"},
        {"head -n 7 $A/plain.hp; head -c 2000000 /dev/zero | tr '\\0' x; printf '\\t1\\n'", "bytes in one name"},
        {"head -n 7 $A/plain.hp; seq -f 'b%.0f 1' 3000000", "bands"},
        {"head -n 6 $A/plain.hp; yes 'BEGIN_SAMPLE 1.0\nEND_SAMPLE 1.0'", "censuses"},
        {R"(printf '{"program":"a","profile":'; yes '{"id":1,"children":[')", "levels in the call tree"},
        {"(head -n 6 $A/plain.hp; yes \"$(printf '%9999s')\") | zstd -1", "times its size"},
        {"head -n 6 $A/plain.hp; yes \"$(echo BEGIN_SAMPLE 1; printf '%s\\t1\\n' {a..z} {A..Z}; echo END_SAMPLE 1)\"",
         "sizes of bands"},
        {R"(head -n 1 $ROOT/tests/data/run-1/names.tsv; seq -f '%.0f FUN f M' 3000000 | tr ' ' '\t')", "2000000 bands"},
        {R"sh(head -n 1 $ROOT/tests/data/run-1/names.tsv; yes "$(printf '1\tFUN\t%9999s' f)")sh", "all names together"},
        {R"sh(printf '{\n"program": "a",\n'; yes "$(printf '%999s')")sh", "before or after the tree"},
        {"cat /dev/zero", "not a GHC profile"},
    }));
    const Outcome outcome =
        Sandbox().run(fmt::format("({}) 2> /dev/null | (ulimit -v 2000000; timeout 60 heapscope summary -)", source));
    CAPTURE(source, outcome.err);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(message));
}

TEST_CASE("a run folder, a suite or a snapshot past its limit is refused, in bounded memory", "[cli][unsanitized]") {
    const Sandbox sandbox;
    const auto refusal = [&](std::string_view arguments) {
        const Outcome outcome = sandbox.run(fmt::format("ulimit -v 600000; timeout 60 heapscope {}", arguments));
        CHECK(outcome.status == 2);
        return outcome.err;
    };
    sandbox.ok(
        R"(mkdir run; (printf 'heapscope-run\t1\n'; printf 'input\t%s.hp\n' $(seq 100000)) > run/heapscope-run.tsv)");
    CHECK_THAT(refusal("summary run"), Contains("1000 lines in the index"));

    sandbox.ok(R"(printf '[[scenario]]\nname = "s%s"\ncommand = ["true"]\n' $(seq 1001) > suite.toml)");
    CHECK_THAT(refusal("check --config suite.toml"), Contains("1000 scenarios"));

    Snapshot snapshot;
    snapshot.kinds.add({.band = "THUNK"});
    snapshot.kinds.back().objects.count = 500'000'001;
    sandbox.write("huge.snapshot", write_snapshot({}, snapshot, {}));
    CHECK_THAT(refusal("retainers huge.snapshot"), Contains("objects in a snapshot"));
}

TEST_CASE("a source file past its limit is not read", "[cli][unsanitized]") {
    const Sandbox sandbox;
    const std::string annotate = "ulimit -v 600000; heapscope annotate $S/shop-thunks-pa.prof --format json";
    sandbox.ok("cp $S/src/Shop.hs .");
    CHECK_THAT(Json(sandbox.ok(annotate)).text("/lines/0/text"), StartsWith("price"));
    sandbox.ok("truncate -s 2G Shop.hs");
    CHECK(Json(sandbox.ok(annotate)).at("/lines/0/text").is_null());
}

TEST_CASE("stacks that spell out one long label again and again are refused", "[cli][unsanitized]") {
    EventlogWriter writer;
    writer.begin_heap_profile(1);
    writer.event(Tag::CostCentre, 0.001,
                 u32(1) + c_string(std::string(60'000, 'x')) + c_string("Main") + c_string("") + u8(0));
    writer.event(Tag::SampleBegin, 1, u64(0));
    std::string stack;
    for (int depth = 0; depth < 254; ++depth) stack += u32(1);
    for (std::uint32_t band = 0; band < 1000; ++band)
        writer.event(Tag::StackBand, 1, u8(0) + u64(8) + u8(255) + u32(2 + band) + stack);
    writer.event(Tag::SampleEnd, 1, u64(0));
    const Sandbox sandbox;
    sandbox.write("a.eventlog", writer.file());
    CHECK_THAT(sandbox.run("ulimit -v 1500000; heapscope summary a.eventlog").err,
               Contains("bytes in all names together"));
}

TEST_CASE("a .hp file joins a report that is 10,000 deep in little memory", "[cli][unsanitized]") {
    constexpr int depth = 10'000;
    std::string report = fmt::format(
        "Time and Allocation Profiling Report\n\ndemo +RTS -hc -RTS\n\ntotal time = 1 secs ({0} ticks @ 1000 "
        "us)\ntotal alloc = {0} bytes\n\n"
        "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes\n",
        depth);
    std::string bands;
    for (int i = 0; i < depth; ++i) {
        report += fmt::format("{:{}}function{} Main A.hs:1:1 {} 1 0.0 0.0 0.0 0.0 1 1\n", "", i, i, i + 1);
        if (i > 1) bands += fmt::format("({})function{}/...\t8\n", i + 1, i);
    }
    const Sandbox sandbox;
    sandbox.write("a.prof", report);
    sandbox.write("a.hp", hp_file("BEGIN_SAMPLE 1.0\n" + bands + "END_SAMPLE 1.0\n", "demo +RTS -hc"));
    const Json json(
        sandbox.ok("ulimit -v 600000; heapscope summary a.hp a.prof --format json --include '^function9999/'"));
    CHECK_THAT(json.text("/heap/bands/0/name"), EndsWith("/function9745/..."));
}

TEST_CASE("a configuration that nests too deeply is refused", "[cli]") {
    const Sandbox sandbox;
    std::string header = "[a";
    for (int i = 0; i < 250'000; ++i) header += ".a";
    sandbox.write("heapscope.toml", header + "]\n");
    CHECK_THAT(sandbox.run("heapscope check $A/plain.hp").err, Contains("past heapscope's limit"));
    sandbox.write("heapscope.toml",
                  fmt::format("[[accept]] # {0}\nmatch = 'A'\nreason = \"\\\"{0}\"\n", std::string(20'000, '.')));
    CHECK(sandbox.run("heapscope check $A/plain.hp --max-peak 1MB").status == 0);
}

TEST_CASE("Markdown fits its comment however many baselines there are", "[cli]") {
    const Sandbox sandbox;
    for (int i = 0; i < 1000; ++i)
        sandbox.write(fmt::format("a baseline that was cut short, number {}.hp", i),
                      contents(awkward("cut-in-number.hp")));
    const Outcome outcome =
        sandbox.run(R"(all=(*.hp); heapscope check $A/plain.hp "${all[@]/#/--baseline=}" --format markdown)");
    CHECK(outcome.status == 3);
    CHECK(outcome.out.size() < 65'536);
    CHECK_THAT(outcome.out, Contains("980 more warnings"));
}

TEST_CASE("a write that fails, or is interrupted, leaves the old file and no other", "[cli]") {
    const std::string command = GENERATE("chart", "flame", "report", "export --to csv", "leaks");
    const Sandbox sandbox;
    sandbox.write("old.svg", "earlier");
    const Outcome full = sandbox.run(fmt::format("(ulimit -f 1; heapscope {} $S/names-hc.hp -o old.svg)", command));
    CAPTURE(command, full.err);
    CHECK(full.status == 2);
    CHECK_THAT(full.err, Contains("old.svg: cannot write it"));
    CHECK(
        sandbox
            .run(fmt::format("(cat $S/names-hc.hp; sleep 0.3) | timeout -s INT 0.1 heapscope {} - -o old.svg", command))
            .status == 124);
    CHECK(sandbox.files() == Strings{"old.svg"});
    CHECK(sandbox.read("old.svg") == "earlier");
}

TEST_CASE("an output is never an input, by any name", "[cli]") {
    const std::string command =
        GENERATE("export a.hp --to csv -o ./a.hp", "export a.hp --to hp -o link", "report - -o a.hp < a.hp",
                 "report $A/plain.hp --baseline link -o a.hp", "check link --save-baseline a.hp");
    const Sandbox sandbox;
    CHECK_THAT(sandbox.run("cp $A/plain.hp a.hp; ln -s a.hp link; heapscope " + command).err, Contains("is an input"));
    CHECK(sandbox.read("a.hp") == contents(awkward("plain.hp")));
}

TEST_CASE("a replaced file keeps its link and its permissions", "[cli]") {
    CHECK_THAT(
        Sandbox().ok("touch real.svg; chmod 600 real.svg; ln -s real.svg link.svg; heapscope chart $A/plain.hp -o "
                     "link.svg; test -L link.svg -a -s real.svg; ls -l real.svg"),
        StartsWith("-rw-------"));
}

TEST_CASE("a closed pipe ends the program quietly, and a full one is an error", "[cli]") {
    CHECK(Sandbox().run("heapscope export $S/names-hc.eventlog --to csv --heap | true").err.empty());
    CHECK(Sandbox().run("heapscope summary $A/plain.hp > /dev/full").status == 2);
}

TEST_CASE("a machine with no fonts gets a message, not a chart without text", "[cli]") {
    const Sandbox sandbox;
    sandbox.write("fonts.conf", "<fontconfig><cachedir>/dev/null</cachedir></fontconfig>");
    const Outcome outcome = sandbox.run("FONTCONFIG_FILE=$PWD/fonts.conf heapscope chart $A/plain.hp");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains("no fonts are installed"));
    CHECK(sandbox.files() == Strings{"fonts.conf"});
}

TEST_CASE("paths with spaces and accents work", "[cli]") {
    const Sandbox sandbox;
    sandbox.ok("mkdir 'mes données'; cp $A/plain.hp 'mes données/é a.hp'; LANG=C heapscope chart 'mes données/é a.hp'");
    CHECK(sandbox.files() == Strings{"mes données", "é a.svg"});
}

TEST_CASE("output is the same under a locale with a decimal comma", "[.][peers]") {
    const Sandbox sandbox;
    REQUIRE(sandbox.ok("localedef -i de_DE -f UTF-8 ./de; LOCPATH=$PWD LC_ALL=de env printf %.1f 1") == "1,0");
    for (const std::string command :
         {"summary --format csv", "summary", "chart -o -", "chart --to pdf -o -", "report -o -", "export --to hp"}) {
        const auto under = [&](std::string_view locale) {
            return sandbox.ok(fmt::format("LOCPATH=$PWD LC_ALL={} heapscope {} $S/names-hc.eventlog", locale, command));
        };
        CHECK((under("de") == under("C")));
    }
}

}  // namespace heapscope::test
