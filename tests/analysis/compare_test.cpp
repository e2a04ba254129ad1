#include <ranges>

#include "analysis/compare/align.h"
#include "analysis/compare/comparison.h"
#include "analysis/compare/diff.h"
#include "analysis/compare/tree_diff.h"
#include "parsers/band_names.h"
#include "parsers/command_line.h"
#include "parsers/model/tree_builder.h"
#include "storage/baseline.h"
#include "storage/config.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

Analysis run_of(Profile profile) { return {{std::move(profile)}, {}}; }
Analysis run_of(const std::string& file) { return {read_samples({file}), {}}; }

/// Steady bands, of so many megabytes each.
Analysis steady_run(const std::map<std::string, double>& megabytes) {
    std::vector<std::pair<std::string, std::vector<double>>> bands;
    for (const auto& [name, size] : megabytes) bands.emplace_back(name, std::vector(20, size * 1e6));
    return run_of(Profile{.heap = heap_of(bands)});
}

Policy policy_of(const std::string& toml) { return read_config(Input(memory_source(toml))).policy; }

Comparison gate(const Analysis& run, const std::vector<Analysis>& before, const std::string& toml = "") {
    std::vector<Baseline> baselines;
    for (const Analysis& baseline : before) baselines.push_back(Baseline::of(baseline));
    return compare(run, baselines, policy_of(toml));
}

/// Each band is a function of the census's number, in megabytes.
Analysis run_with(std::size_t count, const std::map<std::string, std::function<double(double)>>& shapes) {
    std::vector<std::pair<std::string, std::vector<double>>> bands;
    for (const auto& [name, shape] : shapes) {
        auto& sizes = bands.emplace_back(name, std::vector<double>{}).second;
        for (std::size_t i = 0; i < count; ++i) sizes.push_back(1e6 * shape(static_cast<double>(i)));
    }
    return run_of(Profile{.heap = heap_of(bands)});
}

/// A report with a row for each `stack = megabytes`, where a stack is `caller/callee` under MAIN.
Analysis report_of(const std::map<std::string, double>& stacks) {
    CallTree tree{.centres = {{"MAIN"}}, .tick = 1e-3};
    TreeBuilder builder(CentreId(0));
    for (const auto& [stack, megabytes] : stacks) {
        NodeId node = root_node;
        for (const auto frame : std::views::split(stack, '/')) {
            const std::string label(frame.begin(), frame.end());
            const auto known = std::ranges::find(tree.centres, label, &CostCentre::label);
            node = builder.child(node, known != tree.centres.end() ? CentreId(known - tree.centres.begin())
                                                                   : tree.centres.add({label, "Main"}));
        }
        builder.self(node).bytes = megabytes * 1e6;
        tree.total.bytes += megabytes * 1e6;
    }
    std::ignore = builder.finish(tree);
    return run_of(Profile{.tree = tree});
}

Diff diff_of(const Analysis& before, const Analysis& now) {
    return diff_runs(Baseline::of(before), Baseline::of(now), 0);
}

}  // namespace

TEST_CASE("a run does not differ from itself, and passes against itself, stored or not", "[compare][property]") {
    for (const std::string_view extension : {".hp", ".prof", ".eventlog", ".txt"}) {
        for (const std::string& path : samples_ending(extension)) {
            const Analysis run = run_of(fs::path(path).filename());
            const Measurements& measured = *run.measurements();
            if (!measured.heap && !measured.costs && !measured.runtime) continue;
            CAPTURE(path);
            const std::string file = write_baseline({trimmed(measured)});
            const Baseline stored = read_baseline("stored", file).front();
            CHECK(write_baseline({*stored.measurements}) == file);
            for (const Baseline& before : {Baseline::of(run), stored}) {
                const Diff diff = diff_runs(before, Baseline::of(run), 0);
                CHECK(diff.bands.rows.size() + diff.centres.rows.size() + diff.notable.size() == 0);
            }
            const bool has_only_time_samples = !measured.heap && !measured.runtime && !measured.costs->bytes;
            CHECK(compare(run, {&stored, 1}, {}).verdict ==
                  (has_only_time_samples ? Verdict::Inconclusive : Verdict::Pass));
        }
    }
}

TEST_CASE("a slower machine, or sparser censuses, never fail the gate", "[compare][property]") {
    const std::size_t stride = GENERATE(1, 2, 3, 5);
    for (const std::string& path : samples_ending(".hp")) {
        const Profile full = read_file(path);
        Profile other = full;
        std::size_t index = 0;
        std::erase_if(other.heap->censuses, [&](const Census& /*census*/) { return index++ % stride != 0; });
        for (Census& census : other.heap->censuses) census.time *= 3;
        if (other.heap->censuses.size() < 6) continue;
        CAPTURE(path, stride);
        CHECK(gate(run_of(other), {run_of(full)}).verdict == Verdict::Pass);
    }
}

TEST_CASE("growth is judged by tolerance and floor", "[compare]") {
    const Analysis base = steady_run({{"A", 8}, {"B", 2}});
    CHECK(gate(steady_run({{"A", 8}, {"B", 2.9}}), {base}).verdict == Verdict::Pass);
    const Comparison worse = gate(steady_run({{"A", 8}, {"B", 4}}), {base});
    CHECK(worse.verdict == Verdict::Fail);
    CHECK(worse.results.at(0).culprit->key.text() == "B");

    CHECK(gate(steady_run({{"A", 0.05}}), {steady_run({{"A", 0.01}})}).verdict == Verdict::Pass);
    CHECK(gate(steady_run({{"A", 4}}), {base}).improvements.size() == 2);
}

TEST_CASE("runs and baselines are compared by their medians, and their spread never widens a limit", "[compare]") {
    using Sizes = std::vector<double>;
    const auto [runs, baselines, verdict] = GENERATE(table<Sizes, Sizes, Verdict>({
        {{105}, {98, 100, 103}, Verdict::Pass},
        {{140}, {100, 10}, Verdict::Fail},  // past each of them
        {{58}, {100, 10}, Verdict::Inconclusive},
        {{140}, {100, 101, 300}, Verdict::Fail},  // one odd baseline is outvoted
        {{140}, {100, 101, 140}, Verdict::Fail},
        {{105}, {100, 101, 10}, Verdict::Pass},
        {{135}, {80, 100, 125}, Verdict::Inconclusive},
        {{140, 100, 102}, {100}, Verdict::Pass},  // and so is one odd run
        {{100, 140, 141}, {100}, Verdict::Fail},
    }));
    std::vector<Analysis> now;
    for (const double size : runs) now.push_back(steady_run({{"A", size}}));
    std::vector<Baseline> before;
    for (const double size : baselines) before.push_back(Baseline::of(steady_run({{"A", size}})));
    CAPTURE(runs, baselines);
    const Comparison comparison = compare(now, before, {});
    CHECK(comparison.verdict == verdict);
    for (const RuleResult& result : comparison.results) {
        if (result.baseline) CHECK(*result.limit == Approx(*result.baseline * (1 + *usual_tolerance(result.figure))));
    }
}

TEST_CASE("one odd baseline moves neither a band's limit nor the blame", "[compare]") {
    const std::vector baselines{steady_run({{"A", 90}, {"Q", 100}}), steady_run({{"A", 90}, {"Q", 10}}),
                                steady_run({{"A", 90}, {"Q", 10}})};
    const Comparison comparison = gate(steady_run({{"A", 90}, {"Q", 30}}), baselines, "budget.bands.Q = '10%'");
    CHECK(std::ranges::count(comparison.results, Verdict::Fail, &RuleResult::verdict) == 3);
    for (const RuleResult& result : comparison.results) {
        if (result.verdict == Verdict::Fail) CHECK(result.culprit->amount == Approx(20e6));
    }
}

TEST_CASE("most of several runs decide whether there is a leak", "[compare]") {
    const auto verdict_of = [](const std::vector<double>& rates) {
        std::vector<Analysis> runs;
        for (const double rate : rates)
            runs.push_back(run_with(30, {{"A", [rate](double i) { return 5 + rate * i; }}}));
        put_typical_first(runs);
        return compare(runs, {}, {}).verdict;
    };
    CHECK(verdict_of({1, 0, 0}) == Verdict::Pass);
    CHECK(verdict_of({0, 1, 1}) == Verdict::Fail);
}

TEST_CASE("a peak that the baseline could have missed cannot be told, and one that it could not have fails",
          "[compare]") {
    const auto with_spike = [](double censuses) {
        return run_with(60, {{"A", [=](double i) { return i >= 20 && i < 20 + censuses ? 14 : 10; }}});
    };
    CHECK(gate(with_spike(1), {with_spike(0)}).verdict == Verdict::Inconclusive);
    CHECK(gate(with_spike(4), {with_spike(0)}).verdict == Verdict::Fail);
    CHECK(gate(with_spike(4), {with_spike(1)}).verdict == Verdict::Pass);
}

TEST_CASE("a longer run of a program that warms up passes, and says why", "[compare]") {
    const auto cache = [](double i) { return std::min(10.0, i / 2); };
    const Comparison longer = gate(run_with(200, {{"A", cache}}), {run_with(40, {{"A", cache}})});
    CHECK(longer.verdict == Verdict::Pass);
    CHECK_THAT(std::ranges::find(longer.results, Figure::Mean, &RuleResult::figure)->reason, Contains("warming up"));
    REQUIRE(longer.time);
    CHECK(longer.time->now > 4 * longer.time->before);
}

TEST_CASE("growth is old only if the baseline grows too", "[compare]") {
    const Analysis ramp = run_with(20, {{"A", [](double i) { return i / 2; }}});
    CHECK(gate(ramp, {steady_run({{"A", 9.5}})}).verdict == Verdict::Fail);

    CHECK(gate(ramp, {run_with(20, {{"A", [](double i) { return 10 - i / 2; }}})}).verdict == Verdict::Fail);
    CHECK(gate(ramp, {run_with(20, {{"A", [](double i) { return std::fmod(i, 3) * 5; }}})}).verdict == Verdict::Fail);
    CHECK(gate(ramp, {ramp, steady_run({{"A", 9.5}})}).verdict == Verdict::Fail);

    const auto flat = [](double /*i*/) { return 100; };
    const Analysis with_cache = run_with(60, {{"A", flat}, {"cache", [](double i) { return std::min(i, 42.0) / 20; }}});
    CHECK(gate(with_cache, {}).verdict == Verdict::Pass);
    CHECK(gate(with_cache, {with_cache}).verdict == Verdict::Pass);
    const Comparison lacking = gate(with_cache, {run_with(60, {{"A", flat}})});
    CHECK(lacking.verdict == Verdict::Fail);
    CHECK(lacking.results.at(0).culprit->key.text() == "cache");
}

TEST_CASE("a known leak stays known when its function is renamed or gets another caller", "[compare]") {
    const auto leaking_in = [](const std::string& stack) {
        Profile profile =
            run_with(30, {{"base", [](double /*i*/) { return 50; }}, {"leak", [](double i) { return i / 10; }}})
                .profile();
        profile.heap->breakdown = Breakdown::Stack;
        for (Band& band : profile.heap->bands)
            band.name = parse_name(band.name.text() == "leak" ? stack : "load/main", Breakdown::Stack);
        return run_of(profile);
    };
    const Analysis before = leaking_in("remember/serve/main");
    CHECK(gate(leaking_in("record/serve/main"), {before}).verdict == Verdict::Pass);
    CHECK(gate(leaking_in("remember/handle/serve/main"), {before}).verdict == Verdict::Pass);
    CHECK(gate(leaking_in("audit/flush/main"), {before}).verdict == Verdict::Fail);
}

TEST_CASE("a renamed function takes no blame, and one under a new caller does not change", "[compare]") {
    const Analysis before = report_of({{"run/decode", 500}, {"run/parse", 100}, {"run/sort", 50}});
    const Analysis now = report_of({{"run/decodeAll", 500}, {"run/parse", 160}, {"run/timed/sort", 50}});
    CHECK(gate(now, {before}).results.at(0).culprit->key.text() == "Main.parse");

    const Diff diff = diff_of(before, now);
    REQUIRE(diff.centres.rows.size() == 1);
    const TreeDiff trees = diff_trees(before.stacks(), now.stacks(), *diff.before->costs, Metric::Allocation, {});
    std::map<std::string, double> changes;
    for (std::size_t i = 0; i < trees.frames.size(); ++i)
        changes[trees.tree.centres[trees.frames[i].centre].label] += std::abs(trees.changes[i]);
    CHECK(changes == std::map<std::string, double>{
                         {"MAIN", 60e6}, {"run", 60e6}, {"parse", 60e6}, {"decodeAll", 0}, {"timed", 0}, {"sort", 0}});
}

TEST_CASE("budgets and accepted growth decide the verdict", "[compare]") {
    const auto [toml, verdict] = GENERATE(table<std::string, Verdict>({
        {"", Verdict::Pass},
        {"budget.peak = '10.4MB'", Verdict::Fail},
        {"budget.peak = ['11MB', '6%']", Verdict::Pass},
        {"budget.mean = '4%'", Verdict::Fail},
        {"budget.mean = '4%'\n[[accept]]\nmatch = 'Map.Bin'\nreason = 'an index'", Verdict::Pass},
        {"budget.mean = '4%'\n[[accept]]\nmatch = 'Map.Bin'\nreason = 'an index'\nup_to = '100KB'", Verdict::Fail},
        {"[budget.bands]\n'Map.' = '2.4MB'", Verdict::Fail},
        {"[budget.bands]\n'Map.' = '30%'", Verdict::Pass},
        {"[budget.bands]\n'Map.' = '20%'", Verdict::Fail},
        {"budget.allocation = '1GB'", Verdict::Inconclusive},
        {"budget.allocation = '1GB'\nbudget.peak = '1MB'", Verdict::Fail},
        {"[budget.cost_centres]\nparse = '1GB'", Verdict::Inconclusive},
    }));
    CAPTURE(toml);
    CHECK(gate(steady_run({{"Text", 8}, {"Map.Bin", 1.5}, {"Map.Tip", 1}}),
               {steady_run({{"Text", 8}, {"Map.Bin", 1}, {"Map.Tip", 1}})}, toml)
              .verdict == verdict);
}

TEST_CASE("a budget whose pattern matches nothing does not pass, and such an acceptance is reported", "[compare]") {
    CHECK(gate(steady_run({{"A", 1}}), {}, "budget.bands.Nope = '1MB'").verdict == Verdict::Inconclusive);
    const Comparison accepting = gate(steady_run({{"A", 1}}), {}, "accept = [{match = 'Gone', reason = 'old'}]");
    CHECK(accepting.verdict == Verdict::Pass);
    CHECK_THAT(accepting.diagnostics.warnings.at(0), Contains("Gone matches no band"));
}

TEST_CASE("a new leak cannot hide in step with an old one", "[compare]") {
    const auto leaking = [](double second) {
        std::vector<std::pair<std::string, std::vector<double>>> bands{{"old", {}}, {"new", {}}};
        for (int i = 0; i < 30; ++i) {
            bands[0].second.push_back(1e5 * i);
            bands[1].second.push_back(second * i);
        }
        return run_of(Profile{.heap = heap_of(bands)});
    };
    CHECK(gate(leaking(0), {leaking(0)}).verdict == Verdict::Pass);
    CHECK(gate(leaking(2000), {leaking(0)}).results.at(0).culprit->key.text() == "new");
}

TEST_CASE("neither length, acceptance nor an old leak excuses a real regression", "[compare]") {
    const auto spike = [](double at, double height) { return [=](double i) { return i == at ? height : 10; }; };
    CHECK(gate(run_with(300, {{"A", spike(70, 500)}}), {run_with(100, {{"A", spike(0, 10)}})}).verdict ==
          Verdict::Fail);

    const auto phase = [](double from, double height) {
        return [=](double i) { return i >= from && i < from + 4 ? height : 1; };
    };
    const Comparison beside_cache =
        gate(run_with(100, {{"A", phase(20, 150)}, {"Cache", phase(60, 300)}}),
             {run_with(100, {{"A", phase(20, 100)}})}, "accept = [{match = 'Cache', reason = 'x'}]");
    CHECK(beside_cache.results.at(0).figure == Figure::Peak);
    CHECK(beside_cache.results.at(0).culprit->key.text() == "A");
    CHECK(beside_cache.verdict == Verdict::Fail);

    const auto leak_of = [&](double rate) {
        return run_with(100, {{"base", spike(0, 10)}, {"leak", [rate](double i) { return rate * i; }}});
    };
    CHECK(gate(leak_of(0.0015), {leak_of(0.001)}).verdict == Verdict::Pass);
    CHECK(gate(leak_of(0.008), {leak_of(0.001)}).verdict == Verdict::Fail);
}

TEST_CASE("a run's .hp and its eventlog have the same mean", "[compare]") {
    CHECK(run_of("shop-thunks-hc.eventlog").measurements()->heap->whole.mean ==
          Approx(run_of("shop-thunks-hc.hp").measurements()->heap->whole.mean).epsilon(0.01));
}

TEST_CASE("a baseline keeps no part of a path", "[compare]") {
    CHECK(telling_flags(run_of_job("app +RTS -hT -po/srv/Acme Merger/x").rts_flags) == std::set<std::string>{"-hT"});
}

TEST_CASE("a bad configuration names its line", "[config]") {
    const auto [toml, message] = GENERATE(table<std::string, std::string>({
        {"leaks = true\nleeks = false", "line 2: unknown key `leeks`"},
        {"[budget]\n\npeek = '1MB'", "line 3: unknown key `peek`"},
        {"[budget]\npeak = 'lots'", "line 2: `lots` is not a limit"},
        {"[budget]\npeak = 200MB", "line 2: this is not valid TOML"},
        {"[budget]\npeak = 0.1", "line 2: expected a limit"},
        {"[budget]\npeak = []", "line 2: a list of limits"},
        {"[budget.bands]\nData.Map = '1MB'", "line 2: a pattern with a dot"},
        {"[[accept]]\nmatch = 'x'", "line 1: [[accept]] needs a reason"},
        {"version = 2", "line 1"},
        {"[(budget]", "line 1: this is not valid TOML"},
        {"# déjà vu\nleaks = é", "line 2: this is not valid TOML"},
    }));
    CHECK_THAT(error_of([text = toml] { policy_of(text); }), StartsWith(message));
}

TEST_CASE("two binaries' -hi runs match by source, and cut stacks match whole ones", "[compare]") {
    const auto bands = diff_of(run_of("shop-base-hi.eventlog"), run_of("shop-sessions-hi.eventlog")).bands.rows;
    const auto moved = std::ranges::find_if(
        bands, [](const auto& change) { return change.now.name.text() == "Main.queueOrder (Order, CONSTR_NOCAF)"; });
    REQUIRE(moved != bands.end());
    CHECK(moved->presence == Presence::Both);
    CHECK(bands.at(1).now.name.text() == "Main.openSession (Session, CONSTR_0_2)");

    const Diff stacks = diff_of(run_of("shop-thunks-hc.hp"), run_of("shop-thunks-hc.eventlog"));
    CHECK(stacks.now->heap->bands.size() > 10);
    for (const auto& change : stacks.bands.rows) CHECK(change.presence == Presence::Both);
}

TEST_CASE("a differential tree's root holds the whole change", "[compare]") {
    const Analysis before = run_of("pipelines-hash-string.prof");
    const Analysis now = run_of("pipelines-hash-bytes.prof");
    CHECK(diff_trees(before.stacks(), now.stacks(), {}, Metric::Allocation, {}).changes.at(0) ==
          34'590'064.0 - 1'881'961'128);
}

}  // namespace heapscope::test
