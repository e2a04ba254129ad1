#include "analysis/compare/comparison.h"

#include <fmt/format.h>

#include "analysis/compare/rules.h"

namespace heapscope {
namespace {

/// Why a run's data cannot be trusted, or nothing.
std::string flaw_of(const std::string& file, Condition condition, const std::optional<HeapMeasurements>& heap,
                    const Policy& policy) {
    if (condition == Condition::Damaged) return file + " is cut or damaged";
    if (heap && heap->censuses == 0) return file + " has no censuses";
    if (heap && heap->whole.peak == 0)
        return file + " has only empty censuses, as when a filter such as +RTS -hcNAME matches nothing";
    if (condition == Condition::Unfinished && !policy.allow_unfinished)
        return file + " is from a run that did not finish; --allow-unfinished accepts a service stopped by a signal";
    return "";
}

std::string flaw_of(const Analysis& run, const Policy& policy) {
    const Profile& profile = run.profile();
    if (profile.has_censuses() && profile.heap->lacks_many && run.uncounted().empty())
        return profile.file + " lacks the band MANY, as every eventlog of -hr does; name the run's .hp file beside it";
    std::optional<HeapMeasurements> heap;
    if (profile.heap)
        heap = {.censuses = static_cast<double>(profile.heap->censuses.size()),
                .whole = {.peak = static_cast<double>(run.heap_figures().peak)}};
    return flaw_of(profile.file, profile.diagnostics.condition, heap, policy);
}

std::string flaw_of(const Baseline& baseline, const Policy& policy) {
    return flaw_of(baseline.measurements->file, baseline.diagnostics.condition, baseline.measurements->heap, policy);
}

std::string why_no_rule_applies(const Analysis& run, const Policy& policy) {
    const std::string& file = run.profile().file;
    if (run.live_heap() != nullptr && policy.leaks)
        return fmt::format(
            "{} has too little to look for leaks in: take censuses more often with +RTS -i, or give a baseline or a "
            "budget",
            file);
    return fmt::format("no rule can measure anything in {}: give {}a baseline or a budget", file,
                       run.live_heap() != nullptr ? "" : "a heap profile (+RTS -hT, in a build with -rtsopts), ");
}

/// How bad a failure is: the bytes that are too many, where it is about memory held.
double excess_of(const RuleResult& result) {
    if (result.verdict != Verdict::Fail || result.figure == Figure::Time) return 0;
    if (result.leak) return result.leak->growth;
    const double amount = result.value.value_or(0) - result.baseline.value_or(result.limit.value_or(0));
    // Bytes allocated are no match for bytes held, so they rank after those, among themselves.
    return result.figure == Figure::Allocation ? amount / (amount + 1) : amount;
}

void add_baselines(Gate& gate, std::span<const Baseline> baselines) {
    gate.alignment = Alignment(*gate.run.measurements(), baselines);
    gate.now = gate.alignment.apply(gate.run.measurements());
    gate.comparison.diagnostics.append({.warnings = gate.alignment.warnings()});
    for (const Baseline& baseline : baselines) {
        gate.comparison.diagnostics.append(baseline.diagnostics);
        // A cut baseline would make a healthy run look worse, so nothing is held against it.
        if (std::string flaw = flaw_of(baseline, gate.policy); !flaw.empty()) {
            gate.cannot_tell(std::move(flaw));
            continue;
        }
        // A profile is cut down just as a stored baseline is, so that the two give the same verdicts.
        gate.baselines.push_back(
            *gate.alignment.apply(std::make_shared<Measurements>(trimmed(*baseline.measurements))));
    }
}

}  // namespace

double growth_of(std::span<const RuleResult> results) {
    double growth = 0;
    for (const RuleResult& result : results) growth += result.leak ? result.leak->growth : 0;
    return growth;
}

Comparison compare(const Analysis& run, std::span<const Baseline> baselines, const Policy& policy) {
    Gate gate{run, policy};
    Comparison& comparison = gate.comparison;
    comparison.diagnostics = run.profile().diagnostics;
    comparison.has_limits = !baselines.empty() || policy.has_budgets();
    comparison.leaks.doubt = flaw_of(run, policy);
    if (!comparison.leaks.doubt.empty()) gate.cannot_tell(comparison.leaks.doubt);

    if (comparison.has_limits) add_baselines(gate, baselines);
    if (baselines.empty() || !gate.baselines.empty()) apply_leak_rules(gate);
    if (comparison.has_limits) apply_total_rules(gate);
    apply_pattern_rules(gate);
    if (comparison.results.empty()) gate.cannot_tell(why_no_rule_applies(run, policy));

    std::ranges::stable_sort(comparison.results, std::greater{},
                             [](const RuleResult& result) { return std::pair(result.verdict, excess_of(result)); });
    comparison.verdict = comparison.results.front().verdict;
    return std::move(comparison);
}

BaselineUpdate compare_to_save(const Analysis& run, std::span<const Baseline> baselines, const Policy& policy) {
    const Profile& profile = run.profile();
    const bool is_sound = flaw_of(run, policy).empty() && (profile.heap || profile.tree || profile.runtime);
    const Baseline itself{run.measurements()};
    BaselineUpdate update{compare(run, is_sound && baselines.empty() ? std::span(&itself, 1) : baselines, policy)};
    if (is_sound && (baselines.empty() || update.comparison.verdict == Verdict::Pass))
        update.to_save = trimmed(*run.measurements());
    return update;
}

}  // namespace heapscope
