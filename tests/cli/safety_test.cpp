// Under default settings nothing private is passed on, no file is lost, and no run passes by mistake.
#include "parsers/command_line.h"
#include "support/eventlog_writer.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

std::string log_of(const Strings& argv, std::time_t started = 0) {
    EventlogWriter writer;
    std::string words;
    for (const std::string& word : argv) words += c_string(word);
    writer.event(Tag::Arguments, 0.001, u32(0) + words);
    if (started > 0) writer.event(Tag::WallClock, 0.001, u32(0) + u64(started) + u32(0));
    writer.begin_heap_profile(7);
    for (int i = 1; i <= 30; ++i) writer.census(i, {{"A", 1'000'000}});
    return writer.file();
}

std::string report_of(std::string_view date, std::string_view command) {
    return fmt::format(
        "{} Time and Allocation Profiling Report\n\n{}\n\ntotal time = 1.00 secs (1000 ticks @ 1000 us)\ntotal alloc = "
        "1,000 bytes\n\n"
        "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc\n\nMAIN        MAIN   <built-in> 1 0 100.0 100.0 "
        "100.0 100.0\n",
        date, command);
}

}  // namespace

TEST_CASE("each kind of file tells the program's arguments from the runtime's flags", "[run]") {
    const std::vector<std::string_view> argv{"/my dir/app", "+RTS", "-hT",  "-po/home/me/out", "-RTS",
                                             "a",           "--",   "+RTS", "-secret"};
    for (const Run& run : {run_of_argv(argv), run_of_job("app a -- +RTS -secret +RTS -hT -po/home/me/out"),
                           run_of_report("app +RTS -hT -po/home/me/out -RTS a -- +RTS -secret"),
                           run_of_statistics("'/my dir/app' 'a' '--' '+RTS' '-secret' +RTS '-hT' '-po/home/me/out'")}) {
        CHECK(run.command == "app +RTS -hT -poout");
        CHECK(run.arguments == "a -- +RTS -secret");
    }
    CHECK(run_of_statistics(R"('./app' 'it'\''s' +RTS '-s')").arguments == "it's");
}

TEST_CASE("arguments and folders stay out of every output, unless the arguments are asked for", "[cli][safety]") {
    const Sandbox sandbox;
    sandbox.ok("mkdir hunter2");
    const std::string whole =
        steady_hp_file("(3)f/main\t1000000\n", "app --db u:hunter2@db +RTS -hc -po/srv/hunter2/app");
    sandbox.write("hunter2/a.hp", whole.substr(0, whole.rfind("BEGIN_SAMPLE")));
    sandbox.write("hunter2/b.eventlog", log_of({"/srv/hunter2/app", "+RTS", "-hT", "-RTS", "--", "+RTS", "-hunter2"}));
    for (const std::string command :
         {"summary $F", "summary $F --format json", "summary $F --format markdown", "leaks $F --format json",
          "diff $F $F --format markdown", "diff $F $F --format json", "check $F --baseline $F --format junit",
          "check $F --max-peak 1 --format github", "report $F --baseline $F -o -", "export $F --to hp",
          "export $F --to speedscope", "chart $F --to pdf -o - | strings", "chart $F --to ps -o -",
          "check $F --allow-unfinished --save-baseline b.json > /dev/null; cat b.json"}) {
        for (const std::string file : {"a.hp", "b.eventlog"}) {
            CAPTURE(command, file);
            const Outcome outcome = sandbox.run(fmt::format("F=hunter2/{}; heapscope {}", file, command));
            CHECK(!outcome.out.empty());
            CHECK_THAT(command.starts_with("report") ? page_data(outcome.out) : outcome.out, !Contains("hunter2"));
        }
    }
    CHECK_THAT(page_data(sandbox.ok("heapscope report hunter2/a.hp -o - --show-arguments")), Contains("u:hunter2@db"));
    CHECK_THAT(sandbox.ok("heapscope summary hunter2/a.hp --show-arguments"), Contains("u:hunter2@db"));
    CHECK_THAT(sandbox.ok("heapscope hp2ps < hunter2/a.hp"), Contains("u:hunter2@db"));
}

TEST_CASE("a .hp file is joined only with the files of its own run", "[cli][safety]") {
    constexpr std::time_t date_of_hp = 1'741'079'700;  // 4 March 2025, 09:15 UTC
    const auto [job, other, joins] = GENERATE(table<std::string, std::string, bool>({
        {"app x +RTS -hy -p", report_of("Tue Mar  4 09:32 2025", "app +RTS -hy -p -RTS x"), true},
        {"app x +RTS -hy -p", report_of("Sat Jan  2 07:14 2027", "app +RTS -hy -p -RTS x"), false},
        {"app x +RTS -hy -p", report_of("Mon Mar  3 09:32 2025", "app +RTS -hy -p -RTS x"), false},
        {"app x +RTS -hy -p", report_of("Tue Mar  4 09:32 2025", "app +RTS -hy -p -A8m -RTS x"), false},
        {"app x +RTS -hy -p", report_of("Tue Mar  4 09:32 2025", "app +RTS -hy -p -RTS y"), false},
        {"app", report_of("Tue Mar  4 09:32 2025", "app +RTS -p -RTS"), false},
        {R"(my app say""hi"" +RTS -hT -l)", log_of({"/opt/Acme Tools/my app", "say\"hi\"", "+RTS", "-l"}), true},
        {"app", log_of({"/opt/Acme Tools/app", "x", "+RTS", "-hT"}, date_of_hp - 19'800), true},
        {"app", log_of({"app"}, date_of_hp + 420), false},
        {"app",
         "900 bytes allocated in the heap\nMUT time 999.0s (1001.0s elapsed)\nTotal time 1001.0s (1009.0s elapsed)\n",
         true},
        {"app", "900 bytes allocated in the heap\nMUT time 9.0s (9.0s elapsed)\nTotal time 10.0s (10.0s elapsed)\n",
         false},
    }));
    const Sandbox sandbox;
    sandbox.write("a.hp", steady_hp_file("A\t1000000\n", job));
    sandbox.write("other", other);
    const Outcome outcome = sandbox.run("heapscope summary a.hp other");
    CAPTURE(job, other.substr(0, 120), outcome.err);
    CHECK(outcome.status == (joins ? 0 : 2));
    CHECK(contains(outcome.err, "not from one run") == !joins);
}

TEST_CASE("no output replaces a profile, a baseline or a configuration", "[cli][safety]") {
    const Sandbox sandbox;
    sandbox.ok(
        "cp $S/names-hc.{hp,prof,eventlog} $S/shop-sessions.s.txt $A/{json.prof,gzipped.hp.gz,census.txt} "
        "$ROOT/tests/data/{baseline-1.json,heapscope.toml} .; mv heapscope.toml rules.toml");
    for (const std::string& file : sandbox.files()) {
        const std::string before = sandbox.read(file);
        for (const std::string command :
             {"check $F --save-baseline", "report $F -o", "export $F --to csv -o", "export $F --to hp -o",
              "chart $F --to svg -o", "flame $F --to svg -o", "leaks $F --to png -o", "diff $F $F --to pdf -o"}) {
            if (file == "baseline-1.json" && command.starts_with("check")) continue;
            CAPTURE(file, command);
            CHECK(sandbox.run(fmt::format("F=$S/shop-thunks-hc.hp; heapscope {} {}", command, file)).status == 2);
            CHECK((sandbox.read(file) == before));
        }
    }
    sandbox.write("notes.md", "mine");
    CHECK(sandbox.run("heapscope check names-hc.hp --save-baseline notes.md").status == 2);
}

TEST_CASE("each output replaces an earlier one of its own kind", "[cli][safety]") {
    for (const std::string command : {"check $F --save-baseline", "report $F -o", "export $F --to hp -o",
                                      "export $F --to speedscope -o", "export $F --to pprof -o", "chart $F --to ps -o"})
        Sandbox().ok(fmt::format("F=$S/names-hc.hp; heapscope {0} out; heapscope {0} out", command));
}

TEST_CASE("a run whose censuses are all empty does not pass, and is not saved", "[cli][safety]") {
    const Sandbox sandbox;
    sandbox.write("a.hp", steady_hp_file("", "app +RTS -hr -hcTypo"));
    const Outcome outcome = sandbox.run("heapscope check a.hp --max-peak 1MB --save-baseline b.json");
    CHECK(outcome.status == 3);
    CHECK_THAT(outcome.err, Contains("exact name"));
    CHECK(sandbox.files() == Strings{"a.hp"});
}

TEST_CASE("advice names what a flag needs, and no flag that does harm or is set already", "[cli][safety]") {
    const Sandbox sandbox;
    CHECK_THAT(sandbox.run("heapscope summary $A/shop-killed.eventlog").err,
               Contains("Ctrl-C") && !Contains("flush-interval"));
    CHECK_THAT(sandbox.ok("heapscope leaks $S/shop-base-exact.prof --format json"), Contains("-rtsopts"));
    sandbox.write("killed.hp",
                  "JOB \"app +RTS -hb\"\nDATE \"\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\nBEGIN_SAMPLE "
                  "0.0\nEND_SAMPLE 0.0\n");
    CHECK_THAT(sandbox.run("heapscope summary killed.hp").err, Contains("as late as its exit") && !Contains("-i0"));
    sandbox.write("idle.hp", hp_file(""));
    CHECK_THAT(sandbox.run("heapscope summary idle.hp").err, Contains("an idle one takes none"));
    CHECK_THAT(sandbox.ok("(echo \"'./app' +RTS '-A64m' '-hT'\"; cat $S/average-two-pass.s.txt) | heapscope summary - "
                          "--format json"),
               Contains("\"advice\": []") && !Contains("remarks"));
}

TEST_CASE("a noncharacter in a name gives valid XML and a PDF", "[cli][safety]") {
    const Sandbox sandbox;
    sandbox.write("a.hp", steady_hp_file("a\xEF\xBF\xBF\xEF\xB7\x90\t1000000\n", "app\xEF\xBF\xBE"));
    CHECK_THAT(sandbox.run("heapscope check a.hp --max-peak 1KB --format junit").out,
               Contains("a\uFFFD\uFFFD") && !Contains("\xEF\xBF\xBE"));
    CHECK_THAT(sandbox.ok("heapscope chart a.hp --to pdf -o -"), StartsWith("%PDF"));
}

}  // namespace heapscope::test
