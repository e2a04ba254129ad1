// One figure, one verdict: every command and the page say the same of the same input.
#include <fmt/format.h>

#include "support/support.h"

namespace heapscope::test {
namespace {

/// The item of a list whose `key` has this value.
nlohmann::json item_with(const nlohmann::json& list, const std::string& key, const std::string& value) {
    const auto found = std::ranges::find_if(list, [&](const nlohmann::json& item) { return item[key] == value; });
    CAPTURE(list.dump(), value);
    REQUIRE(found != list.end());
    return *found;
}

Strings all_samples() {
    Strings names;
    for (const std::string_view extension : {".hp", ".eventlog", ".prof", ".txt"}) {
        for (const fs::path path : samples_ending(extension)) names.push_back("$S/" + path.filename().string());
    }
    names.insert(names.end(), {"$S/names-hc.{hp,prof,eventlog}", "$S/shop-sessions-hT.{hp,eventlog}",
                               "$A/shop-killed.hp", "$A/spliced-silent.eventlog"});
    return names;
}

/// A band that leaks, beside a large and noisy one that has the same stable key.
std::string pooled_leak(std::string_view leaking, std::string_view noisy, std::string_view job) {
    std::string body;
    for (int i = 1; i <= 40; ++i)
        body += fmt::format("BEGIN_SAMPLE {0}.0\n{1}\t{0}00000\n{2}\t{3}000000\nEND_SAMPLE {0}.0\n", i, leaking, noisy,
                            2 + i * 17 % 41);
    return hp_file(body, job);
}

}  // namespace

TEST_CASE("leaks, check and report reach one verdict", "[cli][agreement][unsanitized]") {
    const std::string options = GENERATE("", "--exclude a", "--since 0.02 --allow-unfinished", "--config accept.toml");
    const Sandbox sandbox;
    sandbox.write("accept.toml", "[[accept]]\nmatch = 'e'\nreason = 'known'\nup_to = '8MB'\n");
    const std::map<std::string, std::string> of_leaks{
        {"pass", "clean"}, {"fail", "leak"}, {"inconclusive", "inconclusive"}};
    std::set<std::string> seen;
    for (const std::string& files : all_samples()) {
        CAPTURE(files, options);
        const auto run = [&](std::string_view command) {
            return sandbox.run(fmt::format("heapscope {} {} {}", command, files, options));
        };
        const Outcome check = run("check --format json");
        const Outcome leaks = run("leaks --format json");
        const Outcome report = run("report -o -");
        if (check.status == 2) {
            CHECK(leaks.status == 2);
            CHECK(report.status == 2);
            continue;
        }
        const std::string verdict = check.json().text("/verdict");
        seen.insert(verdict);
        CHECK(leaks.json().text("/verdict") == of_leaks.at(verdict));
        CHECK((leaks.json().size("/leaks") > 0) == (verdict == "fail"));
        const Json page(page_data(report.out));
        CHECK(page.text("/verdict/key") == verdict);
        CHECK((page.text("/verdict/tone") == "good") == (verdict == "pass"));
    }
    CHECK(seen.size() == 3);
}

TEST_CASE("report takes the rules and the baselines as check does", "[cli][agreement]") {
    const auto [options, verdict] = GENERATE(table<std::string, std::string>({
        {"", "pass"},
        {"--max-peak 1MB", "fail"},
        {"--config tight.toml", "fail"},
        {"--max-allocation 1GB", "inconclusive"},
        {"--baseline small.hp", "fail"},
        {"--baseline small.hp --max-peak 100% --max-mean 100%", "pass"},
        {"--baseline small.hp --baseline large.hp --baseline large.hp", "pass"},
    }));
    const Sandbox sandbox;
    sandbox.write("small.hp", steady_hp_file("A\t8500000\n"));
    sandbox.write("large.hp", steady_hp_file("A\t10000000\n"));
    sandbox.write("tight.toml", "budget.bands.A = '9MB'");
    CAPTURE(options);
    CHECK(sandbox.run("heapscope check large.hp --format json " + options).json().text("/verdict") == verdict);
    CHECK(Json(page_data(sandbox.ok("heapscope report large.hp -o - " + options))).text("/verdict/key") == verdict);
}

TEST_CASE("summary, diff, check and report give one peak and one mean", "[cli][agreement][unsanitized]") {
    const std::string options = GENERATE("", "--exclude a --since 0.02");
    const Sandbox sandbox;
    std::size_t compared = 0;
    for (const std::string& files : all_samples()) {
        CAPTURE(files, options);
        const auto run = [&](std::string_view command) {
            return sandbox.run(fmt::format("heapscope {} {} {}", command, files, options));
        };
        const Outcome summary = run("summary --format json");
        if (summary.status != 0 || !summary.json().has("/heap") || summary.json().number("/heap/censuses") < 2)
            continue;
        const Json diff = run("diff --format json " + files).json();
        const Json check = run("check --format json --max-peak 1TB --max-mean 1TB").json();
        const Json page(page_data(
            run("report -o - --baseline " + files.substr(0, files.find('{')) + (contains(files, "{") ? "eventlog" : ""))
                .out));
        for (const std::string figure : {"peak", "mean"}) {
            const double bytes = summary.json().number(fmt::format("/heap/{}_bytes", figure));
            CHECK(item_with(diff.at("/totals"), "figure", figure)["new"] == bytes);
            CHECK(item_with(check.at("/passed"), "rule", figure)["value"] == bytes);
            const nlohmann::json row =
                page.at(figure == "peak" ? "/changes/tables/0/rows/0/2" : "/changes/tables/0/rows/1/2");
            CHECK(row[1].get<double>() == Approx(bytes));
            CHECK(item_with(page.at("/heapFacts/facts"), "key", figure + "_bytes")["value"] == row[0]);
        }
        ++compared;
    }
    CHECK(compared > 20);
}

TEST_CASE("check fails on a leak that shares its stable key with a noisy band", "[cli][agreement]") {
    const Sandbox sandbox;
    sandbox.write("hi.hp", pooled_leak("0x40c150", "0x40d000", "demo"));
    sandbox.write("hc.hp", pooled_leak("(3)insert/Cache.sto...", "(5)insert/Cache.sto...", "demo +RTS -hc"));
    CHECK(sandbox.run("heapscope check hi.hp").status == 1);
    CHECK(sandbox.run("heapscope check hc.hp").status == 1);
}

TEST_CASE("a pattern means the same with a baseline whose stacks are cut", "[cli][agreement]") {
    const std::string check =
        "heapscope check $S/shop-thunks-hc.eventlog --no-leaks --format json --max-band '/main$=1KB' ";
    const Sandbox sandbox;
    const double alone = sandbox.run(check).json().number("/findings/0/value");
    CHECK(sandbox.run(check + "--baseline $S/shop-thunks-hc.hp").json().number("/findings/0/value") == alone);
}

TEST_CASE("a filter does not loosen the limits on totals, and a verdict says what was selected", "[cli][agreement]") {
    const Sandbox sandbox;
    sandbox.write("old.hp", steady_hp_file("A\t10000000\nB\t10000000\nC\t1000000\n"));
    sandbox.write("new.hp", steady_hp_file("A\t10000000\nB\t40000000\nC\t1000000\n"));
    const auto limits = [&](const std::string& options) {
        const Json json = sandbox.run("heapscope check new.hp --baseline old.hp --format json " + options).json();
        return std::pair(json.number("/findings/0/limit"), json.number("/findings/1/limit"));
    };
    CHECK(limits("--include C") == limits(""));
    for (const std::string command : {"leaks", "check"})
        CHECK_THAT(sandbox.ok("heapscope " + command + " new.hp --include C --format json"),
                   Contains("selected 1 of 3 bands"));
}

TEST_CASE("every form of a name that is printed works as a pattern", "[cli][agreement]") {
    const std::string file =
        GENERATE("shop-sessions-hi.eventlog", "shop-thunks-hc.eventlog", "shop-thunks-hd.hp", "shop-sessions-hT.hp");
    const Sandbox sandbox;
    const auto json = [&](std::string_view command) {
        return sandbox.run(fmt::format("heapscope {} $S/{} --format json", command, file)).json();
    };
    const std::string band = json("leaks").text("/leaks/0/band");
    const std::string markdown = sandbox.ok(fmt::format("heapscope leaks $S/{} --format markdown", file));
    std::string_view shortened = std::string_view(markdown).substr(markdown.find("❌"));
    take_until(shortened, '`');
    for (const std::string& pattern :
         {band, json("check").text("/findings/0/band"), std::string(take_until(shortened, '`'))}) {
        CAPTURE(file, pattern);
        sandbox.write("pattern", pattern);
        const Json selected = json(R"x(summary --top 0 --include "$(< pattern)")x");
        CHECK(item_with(selected.at("/heap/bands"), "name", band)["peak_bytes"] > 0);
    }
}

TEST_CASE("diff leads with the metric that is asked for", "[cli][agreement]") {
    const std::string diff = "heapscope diff $S/pipelines-hash-{string,bytes}.prof --format json ";
    CHECK_THAT(Json(Sandbox().ok(diff + "--metric time")).text("/headline"), StartsWith("Time fell"));
    CHECK_THAT(Json(Sandbox().ok(diff)).text("/headline"), StartsWith("Allocation fell"));
}

}  // namespace heapscope::test
