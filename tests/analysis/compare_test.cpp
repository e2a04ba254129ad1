#include "analysis/compare/align.h"
#include "analysis/compare/comparison.h"
#include "analysis/compare/diff.h"
#include "analysis/compare/tree_diff.h"
#include "parsers/command_line.h"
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

Policy policy_of(const std::string& toml) { return read_config(Input(memory_source(toml))); }

Comparison gate(const Analysis& run, const std::vector<Analysis>& before, const std::string& toml = "") {
    std::vector<Baseline> baselines;
    for (const Analysis& baseline : before) baselines.push_back(Baseline::of(baseline));
    return compare(run, baselines, policy_of(toml));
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
            const std::string file = write_baseline(trimmed(measured));
            const Baseline stored = read_baseline("stored", file);
            CHECK(write_baseline(*stored.measurements) == file);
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

TEST_CASE("growth is judged by tolerance, floor and the baselines' spread", "[compare]") {
    const Analysis base = steady_run({{"A", 8}, {"B", 2}});
    CHECK(gate(steady_run({{"A", 8}, {"B", 2.9}}), {base}).verdict == Verdict::Pass);
    const Comparison worse = gate(steady_run({{"A", 8}, {"B", 4}}), {base});
    CHECK(worse.verdict == Verdict::Fail);
    CHECK(worse.results.at(0).culprit->key.text() == "B");
    CHECK(gate(steady_run({{"A", 8}, {"B", 4}}), {base, steady_run({{"A", 8}, {"B", 3.5}})}).verdict == Verdict::Pass);
    CHECK(gate(steady_run({{"A", 0.05}}), {steady_run({{"A", 0.01}})}).verdict == Verdict::Pass);
    CHECK(gate(steady_run({{"A", 4}}), {base}).improvements.size() == 2);
}

TEST_CASE("a tooth that the baseline caught only on its way up may be the tallest", "[compare]") {
    const auto run_with_tooth = [](double megabytes) {
        std::vector<double> sizes(60, 10e6);
        sizes[20] = 12e6;
        sizes[21] = 13e6;
        sizes[40] = megabytes * 1e6;
        return run_of(Profile{.heap = heap_of({{"batch", sizes}})});
    };
    CHECK(gate(run_with_tooth(15.5), {run_with_tooth(12.9)}).verdict == Verdict::Pass);
    CHECK(gate(run_with_tooth(17), {run_with_tooth(12.9)}).verdict == Verdict::Fail);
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
    const auto run_with = [](std::size_t count, const std::map<std::string, std::function<double(double)>>& courses) {
        std::vector<std::pair<std::string, std::vector<double>>> bands;
        for (const auto& [name, course] : courses) {
            auto& sizes = bands.emplace_back(name, std::vector<double>{}).second;
            for (std::size_t i = 0; i < count; ++i) sizes.push_back(1e6 * course(static_cast<double>(i)));
        }
        return run_of(Profile{.heap = heap_of(bands)});
    };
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
    CHECK(diff_trees(before.stacks(), now.stacks(), Metric::Allocation, {}).changes.at(0) ==
          34'590'064.0 - 1'881'961'128);
}

}  // namespace heapscope::test
