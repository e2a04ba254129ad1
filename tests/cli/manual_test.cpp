// The help, the manual and the CI recipe say what the program does.
#include <regex>

#include "support/support.h"

namespace heapscope::test {
namespace {

std::vector<fs::path> manual_pages() {
    std::vector<fs::path> pages{fs::path(HEAPSCOPE_ROOT) / "README.md"};
    for (const auto& entry : fs::directory_iterator(fs::path(HEAPSCOPE_ROOT) / "docs")) {
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
    return pages;
}

/// The blocks of a page that are fenced as `language`.
Strings blocks_of(const std::string& page, std::string_view language) {
    const std::string fence = fmt::format("```{}\n", language);
    Strings blocks;
    for (std::size_t start = 0; (start = page.find(fence, start)) != std::string::npos;) {
        start += fence.size();
        blocks.push_back(page.substr(start, page.find("```", start) - start));
    }
    return blocks;
}

/// Runs each `$ command` of a transcript, and looks for the lines that follow it in its output, after `simplify`.
/// Gives the number of commands.
std::size_t replay(std::string_view transcript, const Sandbox& sandbox,
                   const std::function<std::string(const std::string&)>& simplify = std::identity()) {
    std::size_t commands = 0;
    for (std::string output; !transcript.empty();) {
        const std::string line(take_until(transcript, '\n'));
        CAPTURE(line, output);
        if (line.starts_with("$ ")) {
            const Outcome outcome = sandbox.run("export COLUMNS=100; " + line.substr(2));
            CHECK(outcome.status == (contains(line, "# exits 1") ? 1 : 0));
            output = outcome.err + outcome.out;
            ++commands;
        } else if (line != "...") {
            CHECK_THAT(simplify(output), Contains(simplify(line)));
        }
    }
    return commands;
}

const std::string github_variables = "GITHUB_ACTION_PATH=$ROOT GITHUB_STEP_SUMMARY=summary.md GITHUB_OUTPUT=outputs ";

}  // namespace

TEST_CASE("every help ends with an example that runs", "[manual]") {
    const std::string command =
        GENERATE("", "watch", "chart", "summary", "leaks", "diff", "check", "flame", "report", "export", "hp2ps");
    const Sandbox sandbox;
    const std::string help = sandbox.ok(fmt::format("heapscope {} --help", command));
    const std::string example(trim(std::string_view(help).substr(help.rfind("Example:") + 8)));
    CAPTURE(example);
    CHECK_THAT(example, !Contains("\n"));
    sandbox.ok(
        "for s in app old new; do for e in hp prof eventlog; do cp $S/names-hc.$e $s.$e; done; done; heapscope check "
        "app.hp --save-baseline baseline.json");
    sandbox.ok(example);
}

TEST_CASE("a file alone gives its summary, and a mistyped command a suggestion", "[manual]") {
    const Sandbox sandbox;
    CHECK(sandbox.ok("heapscope $A/plain.hp") == sandbox.ok("heapscope summary $A/plain.hp"));
    for (const auto& [typed, meant] : std::map<std::string, std::string>{
             {"chrat", "chart"}, {"leak", "leaks"}, {"flamegraph", "flame"}, {"sumary", "summary"}}) {
        CHECK_THAT(sandbox.run("heapscope " + typed + " $A/plain.hp").err, Contains("did you mean heapscope " + meant));
    }
    CHECK_THAT(sandbox.ok("heapscope --version"), StartsWith("heapscope 0."));
}

TEST_CASE("the manual's transcripts are what the program prints", "[manual]") {
    std::size_t commands = 0;
    for (const fs::path& page : manual_pages()) {
        const Sandbox sandbox;
        sandbox.ok("ln -s $S samples");
        for (const std::string& block : blocks_of(contents(page), "console")) commands += replay(block, sandbox);
        for (const std::string& config : blocks_of(contents(page), "toml")) {
            sandbox.write("example.toml", config);
            CHECK(sandbox.run("heapscope check $A/plain.hp --config example.toml").status != 2);
        }
    }
    CHECK(commands > 20);
}

TEST_CASE("the worked hunt goes as the manual tells it", "[.][peers][manual]") {
    // Sizes differ from run to run, and with them where lines are broken and cut. The main thread may be on any line.
    const auto without_figures = [](const std::string& text) {
        static const std::regex figure(R"([-+]?[0-9][0-9.,]*( ?[KMG]i?B|%| censuses)|[0-9]+,[0-9]{3}|frame at \S+)");
        static const std::regex layout(R"(\s+|\S*\s*\S*…)");
        return std::regex_replace(std::regex_replace(text, figure, ""), layout, "");
    };
    const Sandbox sandbox;
    sandbox.ok("cp $S/src/Logins.hs .");
    std::size_t commands = 0;
    for (const std::string& block : blocks_of(contents(fs::path(HEAPSCOPE_ROOT) / "docs/hunt.md"), "shell-session"))
        commands += replay(block, sandbox, without_figures);
    CHECK(commands > 10);

    // Both of its lines are findings, and their one holder is described once.
    const std::string leaks = sandbox.ok("heapscope leaks logins-prof-run");
    CHECK_THAT(leaks, Contains("It has the same holder as finding 1."));
    CHECK(leaks.find("Between two snapshots") == leaks.rfind("Between two snapshots"));
}

TEST_CASE("the manual's links lead somewhere, and its reference is current", "[manual]") {
    const std::regex link(R"(\]\(([^)#:]+)[)#])");
    for (const fs::path& page : manual_pages()) {
        const std::string text = contents(page);
        for (auto match = std::sregex_iterator(text.begin(), text.end(), link); match != std::sregex_iterator();
             ++match) {
            CAPTURE(page, match->str(1));
            CHECK(fs::exists(page.parent_path() / match->str(1)));
        }
    }
    INFO("scripts/make-docs remakes it");
    CHECK(contents(fs::path(HEAPSCOPE_ROOT) / "docs/commands.md") ==
          contents(fs::path(HEAPSCOPE_PROGRAM).parent_path() / "manuals/commands.md"));
}

TEST_CASE("bash completes commands, options and their values", "[manual]") {
    const auto complete = [](std::string_view words) {
        return Sandbox().ok(fmt::format(
            R"(set +e; . '{}/manuals/heapscope.bash'; COMP_WORDS=(heapscope {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _heapscope; echo "${{COMPREPLY[@]}}")",
            fs::path(HEAPSCOPE_PROGRAM).parent_path().string(), words));
    };
    CHECK(complete("ch") == "chart check\n");
    CHECK(complete("check --sa") == "--save-baseline\n");
    CHECK(complete("check --format j") == "json junit\n");
}

TEST_CASE("the GitHub Action writes the summary, annotations and report, and takes inputs as data", "[manual]") {
    const Sandbox sandbox;
    const Outcome failed = sandbox.run(
        R"(cp $S/shop-sessions-hi.eventlog './-a $(touch run) b.eventlog'; )" + github_variables +
        R"(INPUT_FILES=$'-a $(touch run) b.eventlog\n' INPUT_BASELINE=$S/shop-base-hi.eventlog INPUT_SOURCE_ROOT='x;touch run' INPUT_REPORT='a b.html' "$ROOT/packaging/action")");
    CAPTURE(failed.out, failed.err);
    CHECK(failed.status == 1);
    CHECK_THAT(failed.out, Contains("::\n::error file=x;touch run/Shop.hs,line=47,"));
    CHECK(sandbox.read("outputs") == "verdict=fail\nreport=a b.html\n");
    CHECK_THAT(sandbox.read("summary.md"), Contains("❌ Failed"));
    CHECK(sandbox.files() == Strings{"-a $(touch run) b.eventlog", "a b.html", "outputs", "summary.md"});

    CHECK(sandbox.run(github_variables + R"(INPUT_FILES=$S/average-strict-hc.hp "$ROOT/packaging/action")").status ==
          0);
    CHECK(sandbox.run(github_variables + R"(INPUT_FILES=missing.hp "$ROOT/packaging/action")").status == 2);
    CHECK_THAT(sandbox.read("outputs"), EndsWith("verdict=error\nreport=\n"));
}

}  // namespace heapscope::test
