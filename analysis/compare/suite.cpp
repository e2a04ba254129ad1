#include "analysis/compare/suite.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "analysis/statistics.h"
#include "parsers/error.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

/// A new scenario has nothing to grow from.
Policy without_relative_budgets(Policy policy) {
    const auto drop = [](auto& budgets) {
        for (auto& [key, budget] : budgets) budget.growth.reset();
        std::erase_if(budgets, [](const auto& entry) { return !entry.second.most; });
    };
    drop(policy.totals);
    drop(policy.bands);
    drop(policy.centres);
    return policy;
}

bool is_open_by_noise(const Comparison& comparison) {
    return comparison.verdict == Verdict::Inconclusive &&
           std::ranges::any_of(comparison.results, [](const RuleResult& result) {
               return result.verdict == Verdict::Inconclusive && result.excess != Excess::None;
           });
}

std::vector<std::string> removed_scenarios(std::span<const Scenario> scenarios, std::span<const Baseline> stored) {
    std::set<std::string> removed;
    for (const Baseline& baseline : stored) removed.insert(baseline.measurements->scenario.value_or(""));
    for (const Scenario& scenario : scenarios) removed.erase(scenario.name);
    return {removed.begin(), removed.end()};
}

}  // namespace

std::string Scenario::command_digest() const {
    return fmt::format(
        "{:03x}",
        stable_hash(fmt::format("{}\n{} {}", fmt::join(command, "\n"), census_every.value_or(0), time_only)) >> 52U);
}

std::optional<Spread> JudgedScenario::spread_of(Figure figure) const {
    std::vector<double> values;
    for (const Analysis& run : runs) {
        const auto value = figure_of(*run.measurements(), figure);
        if (!value || !says_more(figure, *run.measurements())) return std::nullopt;
        values.push_back(*value / work_for(figure).value_or(1));
    }
    const auto [lowest, highest] = std::ranges::minmax(values);
    return Spread{median_of(values), lowest, highest};
}

Verdict JudgedSuite::verdict() const {
    Verdict gravest = broken.empty() ? Verdict::Pass : Verdict::Inconclusive;
    for (const JudgedScenario& scenario : scenarios) gravest = std::max(gravest, scenario.comparison.verdict);
    return gravest;
}

JudgedScenario judge_scenario(const Scenario& scenario, const std::optional<std::vector<Baseline>>& stored,
                              bool is_to_be_saved, const ScenarioRunner& run) {
    std::vector<Baseline> baselines;
    if (stored)
        std::ranges::copy_if(*stored, std::back_inserter(baselines),
                             [&](const Baseline& each) { return each.measurements->scenario == scenario.name; });
    JudgedScenario judged{.name = scenario.name, .work = scenario.policy.work};
    if (baselines.empty()) {
        judged.standing = stored ? Standing::New : Standing::NoBaseline;
    } else {
        judged.baseline = baselines.front();
        if (baselines.front().measurements->command_digest != scenario.command_digest())
            judged.standing = Standing::CommandChanged;
    }
    const bool is_new = judged.standing == Standing::New;
    const Policy policy = is_new ? without_relative_budgets(scenario.policy) : scenario.policy;

    const bool can_repeat = !scenario.command.empty();
    for (bool wants_more = true; wants_more;) {
        std::ranges::move(run(scenario), std::back_inserter(judged.runs));
        if (can_repeat && judged.runs.size() < scenario.runs) continue;
        put_typical_first(judged.runs);
        if (is_to_be_saved) {
            BaselineUpdate update = compare_to_save(judged.runs, baselines, policy);
            judged.comparison = std::move(update.comparison);
            judged.to_save = std::move(update.to_save);
        }
        // Beside a baseline, a new scenario is not accepted as it is.
        if (!is_to_be_saved || is_new) judged.comparison = compare(judged.runs, baselines, policy);
        wants_more = can_repeat && judged.runs.size() < scenario.most_runs && is_open_by_noise(judged.comparison);
    }
    // That no rule applies to it yet is no reason to hold up the suite.
    Comparison& comparison = judged.comparison;
    if (is_new && comparison.verdict == Verdict::Inconclusive && comparison.leaks.doubt.empty() &&
        !policy.has_budgets())
        comparison = {.verdict = Verdict::Pass, .diagnostics = comparison.diagnostics};
    if (is_new && comparison.verdict != Verdict::Pass) judged.to_save.clear();
    for (Measurements& measured : judged.to_save) {
        measured.scenario = scenario.name;
        measured.command_digest = scenario.command_digest();
        measured.work = policy.work;
    }
    return judged;
}

JudgedSuite judge_suite(std::span<const Scenario> chosen, std::span<const Scenario> all,
                        const std::optional<std::vector<Baseline>>& stored, bool is_to_be_saved,
                        const ScenarioRunner& run) {
    JudgedSuite suite{.removed = stored ? removed_scenarios(all, *stored) : std::vector<std::string>{}};
    for (const Scenario& scenario : chosen) {
        try {
            suite.scenarios.push_back(with_context(
                "scenario " + scenario.name, [&] { return judge_scenario(scenario, stored, is_to_be_saved, run); }));
        } catch (const Error& error) {
            suite.broken.emplace_back(scenario.name, error.what());
        }
    }
    if (!suite.scenarios.empty()) return suite;
    throw Error("{}", fmt::join(suite.broken | std::views::values, "; "));
}

std::vector<Measurements> next_baseline(const JudgedSuite& suite, std::span<const Scenario> scenarios,
                                        std::span<const Baseline> earlier) {
    if (!suite.broken.empty()) return {};
    std::vector<Measurements> runs;
    for (const JudgedScenario& scenario : suite.scenarios) {
        if (scenario.to_save.empty()) return {};
        runs.insert(runs.end(), scenario.to_save.begin(), scenario.to_save.end());
    }
    for (const Baseline& baseline : earlier) {
        const std::string name = baseline.measurements->scenario.value_or("");
        if (std::ranges::count(scenarios, name, &Scenario::name) > 0 &&
            std::ranges::count(suite.scenarios, name, &JudgedScenario::name) == 0)
            runs.push_back(*baseline.measurements);
    }
    std::ranges::stable_sort(runs, {}, &Measurements::scenario);
    return runs;
}

}  // namespace heapscope
