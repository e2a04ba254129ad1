#include "analysis/compare/suite.h"

#include <fmt/format.h>

#include "support/support.h"

namespace heapscope::test {
namespace {

/// Scenarios of files, each given as its name, a sample and any further lines.
std::string suite_of(const std::vector<std::array<std::string, 3>>& scenarios) {
    std::string text;
    for (const auto& [name, file, more] : scenarios)
        text += fmt::format("[[scenario]]\nname = \"{}\"\nfiles = [\"{}\"]\n{}\n", name, sample(file), more);
    return text;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

/// Thirty level censuses, of which one is higher by `spike`.
Analysis run_with_spike(int spike) {
    std::string body;
    for (int i = 1; i <= 30; ++i)
        body += fmt::format("BEGIN_SAMPLE {0}.0\nA\t{1}\nEND_SAMPLE {0}.0\n", i, 10'000'000 + (i == 15 ? spike : 0));
    return {{read_bytes(hp_file(body))}, {}};
}

}  // namespace

TEST_CASE("a suite has one baseline, one table, one status, and each cause once", "[cli][suite]") {
    const Sandbox sandbox;
    const std::string healthy = "shop-base-hi.eventlog";
    const std::string leaking = "shop-sessions-hi.eventlog";
    sandbox.write("heapscope.toml",
                  suite_of({{"a", healthy, ""}, {"b", healthy, ""}, {"c", healthy, ""}, {"gone", healthy, ""}}));
    sandbox.ok(
        "heapscope check --save-baseline base.json && cp base.json whole.json && heapscope check b --save-baseline "
        "base.json && cmp base.json whole.json");
    CHECK(Json(sandbox.ok("heapscope check --baseline base.json --format json")).text("/headline") ==
          "Passed 4 scenarios.");

    sandbox.write(
        "heapscope.toml",
        suite_of(
            {{"a", leaking, ""}, {"b", healthy, ""}, {"c", leaking, ""}, {"fresh", healthy, "budget.peak = \"5%\""}}));
    const Outcome outcome = sandbox.run(
        "heapscope check --baseline base.json --format json --write markdown=comment --write github=notes --write "
        "html=page.html");
    CHECK(outcome.status == 1);
    const Json result = outcome.json();
    Strings verdicts;
    for (const auto& scenario : result.at("/scenarios"))
        verdicts.push_back(
            fmt::format("{} {}", scenario["name"].get<std::string>(), scenario["verdict"].get<std::string>()));
    CHECK(verdicts == Strings{"a fail", "b pass", "c fail", "fresh pass"});
    CHECK(result.size("/causes") == 1);
    CHECK(result.at("/causes/0/scenarios") == nlohmann::json{"a", "c"});
    CHECK(occurrences(sandbox.read("notes"), "::error") == 1);
    const std::string comment = sandbox.read("comment");
    CHECK_THAT(comment, Contains("| Scenario | Figure | Old | New | Change | Limit | Verdict |") &&
                            Contains("`fresh`: This scenario is new") && Contains("`gone` is in the baseline but") &&
                            Contains("<details>"));
    CHECK(occurrences(comment, "Made at") == 1);
    CHECK_THAT(page_data(sandbox.read("page.html")), Contains(R"("names":["a","b","c","fresh"])"));

    CHECK(sandbox.run("heapscope check b fresh --baseline base.json").status == 0);
    CHECK(sandbox.run("heapscope check --baseline whole.json --save-baseline base.json").status == 1);
    sandbox.ok("cmp base.json whole.json");
    const std::string scenarios = sandbox.read("heapscope.toml");
    sandbox.write("more.toml",
                  scenarios + suite_of({{"lost", "missing.hp", ""}, {"plain", "shop-base-exact.prof", ""}}));
    const Outcome partly = sandbox.run("heapscope check --config more.toml --baseline base.json --format json");
    CHECK(partly.status == 2);
    CHECK(partly.json().text("/scenarios/0/verdict") + partly.json().text("/scenarios/4/verdict") +
              partly.json().text("/scenarios/5/verdict") ==
          "failpasserror");
    sandbox.write("capped.toml", "budget.peak = \"1KB\"\n" + suite_of({{"b", healthy, "budget.peak = \"30%\""}}));
    CHECK(sandbox.run("heapscope check --config capped.toml --baseline base.json").status == 1);
    CHECK_THAT(sandbox.run("heapscope check d").err, Contains("no scenario of that name"));
    CHECK_THAT(sandbox.run("heapscope check $S/" + healthy + " --baseline base.json").err,
               Contains("baseline of a suite"));
}

TEST_CASE("allocation is judged for each unit of work, and goes into a history", "[cli][suite]") {
    const Sandbox sandbox;
    const auto check = [&](int work, const std::string& options) {
        sandbox.write("heapscope.toml", suite_of({{"shop", "shop-base-exact.prof", fmt::format("work = {}", work)}}));
        return sandbox.run("heapscope check " + options);
    };
    REQUIRE(check(1000, "--save-baseline base.json").status == 0);
    CHECK(check(1000, "--baseline base.json").status == 0);
    CHECK_THAT(check(500, "--baseline base.json").out, Contains("Allocation per unit") && Contains("+100%"));

    const double total =
        Json(sandbox.ok("heapscope summary $S/shop-base-exact.prof --format json")).number("/time/program_alloc_bytes");
    CHECK(check(1000, "--baseline base.json --format bencher").json().number("/shop/allocation-per-unit/value") ==
          Approx(total / 1000));
    const Json listed = check(1000, "--baseline base.json --format benchmark-action").json();
    CHECK(listed.at("/0") ==
          nlohmann::json{{"name", "shop: allocation-per-unit"}, {"unit", "bytes"}, {"value", listed.at("/0/value")}});
    CHECK(listed.number("/0/value") == Approx(total / 1000));
}

TEST_CASE("a scenario is run again only while noise keeps its verdict open", "[analysis][suite]") {
    const Scenario scenario{.name = "a", .command = {"app"}, .most_runs = 4};
    const auto judge = [&](const Scenario& each, const std::optional<std::vector<Baseline>>& stored,
                           std::vector<int> spikes) {
        std::size_t next = 0;
        return judge_scenario(each, stored, !stored,
                              [&](const Scenario& /*same*/) { return std::vector{run_with_spike(spikes.at(next++))}; });
    };
    const std::vector<Baseline> stored{
        {std::make_shared<Measurements>(judge(scenario, std::nullopt, {0}).to_save.at(0))}};
    CHECK(judge(scenario, stored, {0}).runs.size() == 1);
    const JudgedScenario outvoted = judge(scenario, stored, {4'000'000, 0, 0, 0});
    CHECK((outvoted.runs.size() == 3 && outvoted.comparison.verdict == Verdict::Pass));
    const JudgedScenario confirmed = judge(scenario, stored, std::vector(4, 4'000'000));
    CHECK((confirmed.runs.size() == 2 && confirmed.comparison.verdict == Verdict::Fail));
    CHECK(judge({.name = "a", .command = {"app"}, .most_runs = 1}, stored, {4'000'000}).comparison.verdict ==
          Verdict::Inconclusive);
    CHECK(judge({.name = "a", .command = {"app", "other"}}, stored, {0}).standing == Standing::CommandChanged);
}

TEST_CASE("a scenario that is written wrongly is refused with its line", "[cli][suite]") {
    const Sandbox sandbox;
    for (const auto& [lines, cause] : std::map<std::string, std::string>{
             {"command = \"./app x\"", "list of words"},
             {"", "either a command or files"},
             {"command = [\"a\"]\nruns = 0", "from 1"},
             {"files = [\"a\"]\nruns = 2", "needs a command"},
             {"files = [\"a\"]\n[[scenario]]\nname = \"a\"\nfiles = [\"b\"]", "already"}}) {
        sandbox.write("heapscope.toml", "[[scenario]]\nname = \"a\"\n" + lines + "\n");
        CHECK_THAT(sandbox.run("heapscope check").err, Contains(cause) && Contains("line "));
    }
}

TEST_CASE("the example project passes harmless changes, and gets the blame right for the others", "[.][peers][suite]") {
    const Sandbox sandbox;
    sandbox.ok(
        "cp -r $S/suite/* . && mkdir home && touch home/config && CABAL_DIR=$PWD/home heapscope check --save-baseline "
        "memory-baseline.json");
    const auto check_after = [&](const std::string& edit) {
        sandbox.ok(edit);
        const Outcome outcome =
            sandbox.run("CABAL_DIR=$PWD/home heapscope check --baseline memory-baseline.json --format json");
        UNSCOPED_INFO(outcome.out << outcome.err);
        return outcome.json();
    };
    CHECK(check_after("sed -i 's/Book/Volume/g; s/stock/shelve/' src/*.hs app/*.hs").text("/verdict") == "pass");
    CHECK(check_after("mkdir src/Library && mv src/Catalogue.hs src/Library && sed -i 's/module Catalogue/module "
                      "Library.Catalogue/; "
                      "s/import Catalogue/import Library.Catalogue/; s/modules: *Catalogue/modules: "
                      "Library.Catalogue/' src/Library/*.hs app/*.hs *.cabal")
              .text("/verdict") == "pass");
    CHECK(check_after("echo '  print (sum (fmap pages books))' >> app/Main.hs").text("/verdict") == "pass");

    const Json leak = check_after("sed -i 's/Map.delete ticket/Map.delete (-ticket)/' src/Loans.hs");
    CHECK(leak.text("/scenarios/0/verdict") == "pass");
    REQUIRE(leak.size("/causes") == 1);
    CHECK(leak.at("/causes/0/scenarios").size() == 2);
    CHECK_THAT(leak.text("/causes/0/holder/summary"), Contains("IORef > a Map of") && EndsWith("Loan"));

    const Json fatter = check_after(
        "sed -i 's/(-ticket)/ticket/' src/Loans.hs && sed -i 's/pages :: !Int/&, a, b, c, d, e, f :: !Int/; s/`mod` "
        "400)/& 1 2 3 4 5 number/' src/Library/*.hs");
    REQUIRE(fatter.size("/causes") == 1);
    CHECK_THAT(fatter.text("/causes/0/band"), Contains("Volume"));
    CHECK(fatter.at("/causes/0/scenarios").size() == 3);
    CHECK_THAT(fatter.text("/causes/0/holder/summary"), Contains("an IntMap of 20,000 Volume"));

    // The GitLab example, as it is written.
    CHECK(sandbox
              .run("CABAL_DIR=$PWD/home; export CABAL_DIR; eval \"$(sed -n 's/^ *- heapscope/heapscope/p' "
                   "$ROOT/packaging/examples/gitlab-ci.yml)\"")
              .status == 1);
    CHECK_THAT(sandbox.read("heapscope.xml"), Contains("<failure"));
}

TEST_CASE("the Action keeps one comment up to date, and a token that cannot write fails nothing", "[.][peers][suite]") {
    const Sandbox sandbox;
    sandbox.write("heapscope.toml",
                  suite_of({{"bad", "shop-sessions-hi.eventlog", ""}, {"good", "shop-base-hi.eventlog", ""}}));
    const std::string printed = sandbox.ok(
        R"(node $ROOT/tests/data/github.mjs > /dev/null 2>&1 & trap "kill $!" EXIT; until [ -s port ]; do sleep 0.05; done
        export GITHUB_ACTION_PATH=$ROOT GITHUB_STEP_SUMMARY=summary.md GITHUB_OUTPUT=outputs GITHUB_JOB=memory GITHUB_REPOSITORY=team/app PULL_REQUEST=7
        export GITHUB_API_URL=http://127.0.0.1:$(cat port) GH_CONFIG_DIR=$PWD/gh GH_NO_UPDATE_NOTIFIER=1 RUNNER_TEMP=$PWD
        job() { "$ROOT/packaging/action" || true; GH_TOKEN=$1 "$ROOT/packaging/action-comment"; }
        job reader; job writer; cp comments.json failed.json; INPUT_SCENARIOS=good job writer)");
    CHECK(occurrences(printed, "No comment was written") == 1);
    CHECK_THAT(Json(sandbox.read("failed.json")).text("/1/body"), Contains("Failed 1 of 2 scenarios"));
    const Json comments(sandbox.read("comments.json"));
    CHECK(comments.size("") == 2);
    CHECK(comments.text("/0/body") == "Looks good.");
    CHECK_THAT(comments.text("/1/body"), Contains("Passed 1 scenario"));
}

}  // namespace heapscope::test
