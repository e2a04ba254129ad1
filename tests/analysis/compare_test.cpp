#include "analysis/compare/align.h"
#include "analysis/compare/diff.h"
#include "analysis/compare/gate.h"
#include "analysis/join/join.h"
#include "analysis/tree/reconcile.h"
#include "parsers/config/reader.h"
#include "render/export/baseline.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

ComparedRun run_of(Profile profile) {
    if (profile.tree) reconcile(*profile.tree);
    return prepare_run(std::move(profile));
}
ComparedRun run_of(const std::string& file) { return run_of(join_run(read_files({sample(file)}))); }

/// Steady bands, of so many megabytes each.
ComparedRun steady_run(const std::map<std::string, double>& megabytes) {
    std::vector<std::pair<std::string, std::vector<double>>> bands;
    for (const auto& [name, size] : megabytes) bands.emplace_back(name, std::vector(20, size * 1e6));
    return run_of(Profile{.heap = heap_of(bands)});
}

Policy policy_of(const std::string& toml) { return read_config(Input(memory_source(toml))); }

GateResult gate(ComparedRun run, std::vector<ComparedRun> baselines, const std::string& toml = "") {
    return check_run(run, std::move(baselines), policy_of(toml));
}

}  // namespace

TEST_CASE("a run does not differ from itself, and passes against itself, stored or not", "[compare][property]") {
    for (const std::string_view extension : {".hp", ".prof", ".eventlog", ".txt"}) {
        for (const std::string& path : samples_ending(extension)) {
            const ComparedRun run = run_of(fs::path(path).filename());
            if (!run.digest.heap && !run.digest.costs && !run.digest.runtime) continue;
            CAPTURE(path);
            const Diff diff = diff_runs(run.digest, run.digest);
            CHECK(diff.bands.size() + diff.centres.size() + diff.notable.size() == 0);

            Measurements trimmed = run.digest;
            trim_digest(trimmed);
            const ComparedRun stored = run_of(read_bytes(write_baseline(trimmed)));
            CHECK(write_baseline(stored.digest) == write_baseline(trimmed));
            const bool has_only_time_samples = !run.digest.heap && !run.digest.runtime && !run.digest.costs->bytes;
            CHECK(gate(run, {stored}).verdict == (has_only_time_samples ? Verdict::Inconclusive : Verdict::Pass));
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
    const ComparedRun base = steady_run({{"A", 8}, {"B", 2}});
    CHECK(gate(steady_run({{"A", 8}, {"B", 2.9}}), {base}).verdict == Verdict::Pass);
    const GateResult worse = gate(steady_run({{"A", 8}, {"B", 4}}), {base});
    CHECK(worse.verdict == Verdict::Fail);
    CHECK(worse.rulings.at(0).culprit->key == "B");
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

TEST_CASE("a pattern that matches nothing is reported", "[compare]") {
    CHECK(gate(steady_run({{"A", 1}}), {}, "budget.bands.Nope = '1MB'\naccept = [{match = 'Gone', reason = 'old'}]")
              .warnings.size() == 2);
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
    CHECK(gate(leaking(2000), {leaking(0)}).rulings.at(0).culprit->key == "new");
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
    const GateResult beside_cache =
        gate(run_with(100, {{"A", phase(20, 150)}, {"Cache", phase(60, 300)}}),
             {run_with(100, {{"A", phase(20, 100)}})}, "accept = [{match = 'Cache', reason = 'x'}]");
    CHECK(beside_cache.rulings.at(0).figure == Figure::Peak);
    CHECK(beside_cache.rulings.at(0).culprit->key == "A");
    CHECK(beside_cache.verdict == Verdict::Fail);

    const auto leak_of = [&](double rate) {
        return run_with(100, {{"base", spike(0, 10)}, {"leak", [rate](double i) { return rate * i; }}});
    };
    CHECK(gate(leak_of(0.0015), {leak_of(0.001)}).verdict == Verdict::Pass);
    CHECK(gate(leak_of(0.008), {leak_of(0.001)}).verdict == Verdict::Fail);
}

TEST_CASE("a run's .hp and its eventlog have the same mean", "[compare]") {
    CHECK(run_of("shop-thunks-hc.eventlog").digest.heap->whole.mean ==
          Approx(run_of("shop-thunks-hc.hp").digest.heap->whole.mean).epsilon(0.01));
}

TEST_CASE("a baseline keeps no part of a path", "[compare]") {
    CHECK(telling_flags(Run::from_command("app +RTS -hT -po/srv/Acme Merger/x")) == std::set<std::string>{"-hT"});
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
    CHECK(error_of([text = toml] { policy_of(text); }).starts_with(message));
}

TEST_CASE("two binaries' -hi runs match by source, and cut stacks match whole ones", "[compare]") {
    const Diff diff = diff_runs(run_of("shop-base-hi.eventlog").digest, run_of("shop-sessions-hi.eventlog").digest);
    const auto moved =
        std::ranges::find(diff.bands, "Main.queueOrder (Order, CONSTR_NOCAF)", &EntryChange<BandMeasurements>::key);
    REQUIRE(moved != diff.bands.end());
    CHECK((moved->before && moved->now));
    CHECK(diff.bands.at(1).key == "Main.openSession (Session, CONSTR_0_2)");

    ComparedRun whole = run_of("shop-thunks-hc.eventlog");
    ComparedRun cut = run_of("shop-thunks-hc.hp");
    std::ignore = align_runs(whole, {&cut, 1});
    CHECK(std::ranges::equal(std::views::keys(whole.digest.heap->bands), std::views::keys(cut.digest.heap->bands)));
}

TEST_CASE("a differential tree's root holds the whole change", "[compare]") {
    const ComparedRun before = run_of("pipelines-hash-string.prof");
    const ComparedRun now = run_of("pipelines-hash-bytes.prof");
    CHECK(diff_trees(*before.tree, *now.tree, Metric::Allocation, {}).changes.at(0) == 34'590'064.0 - 1'881'961'128);
}

}  // namespace heapscope::test
