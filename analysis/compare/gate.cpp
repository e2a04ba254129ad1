#include "analysis/compare/gate.h"

#include <algorithm>

#include "analysis/compare/align.h"
#include "analysis/compare/rules.h"

namespace heapscope {
namespace {

/// Why a run's data cannot be trusted, or nothing.
std::optional<std::string> flaw_of(const ComparedRun& run, const Policy& policy) {
    const std::string& file = run.digest.file;
    if (run.diagnostics.condition == Condition::Damaged) return file + " is cut or damaged";
    if (run.digest.heap && run.digest.heap->censuses == 0)
        return file + " has no censuses; take them more often with +RTS -i";
    if (run.diagnostics.condition == Condition::Unfinished && !policy.allow_unfinished)
        return file +
               " is from a run that did not finish; allow_unfinished = true accepts a service stopped by a signal";
    return std::nullopt;
}

std::string why_no_rule_applies(const ComparedRun& run, const Policy& policy) {
    const std::string& file = run.digest.file;
    if (!policy.bands.empty() || !policy.centres.empty())
        return fmt::format("no budget's pattern matches anything in {}", file);
    if (run.heap && policy.leaks)
        return fmt::format(
            "{} has too little to look for leaks in: take censuses more often with +RTS -i, or give a baseline or a "
            "budget",
            file);
    return fmt::format("no rule can measure anything in {}: give {}a baseline or a budget", file,
                       run.heap ? "" : "a heap profile (+RTS -hT), ");
}

}  // namespace

double RuleResult::excess() const {
    if (verdict != Verdict::Fail || figure == Figure::Time) return 0;
    if (leak) return leak->growth;
    const double amount = value.value_or(0) - baseline.value_or(limit.value_or(0));
    // Bytes allocated are no match for bytes held, so they rank after those, among themselves.
    return figure == Figure::Allocation ? amount / (amount + 1) : amount;
}

std::optional<Measurements> baseline_from(const ComparedRun& run, const Policy& policy) {
    if (flaw_of(run, policy) || (!run.digest.heap && !run.digest.costs && !run.digest.runtime)) return std::nullopt;
    Measurements baseline = run.digest;
    trim_digest(baseline);
    return baseline;
}

GateResult check_run(ComparedRun& run, std::vector<ComparedRun> baselines, const Policy& policy) {
    // A profile is cut down just as a stored baseline is, so that the two give the same verdicts.
    for (ComparedRun& baseline : baselines) trim_digest(baseline.digest);
    Trial trial{run, policy, {}, {.warnings = align_runs(run, baselines)}};
    if (const auto flaw = flaw_of(run, policy)) trial.cannot_tell(*flaw);
    for (ComparedRun& baseline : baselines) {
        // A cut baseline would make a healthy run look worse, so nothing is held against it.
        if (const auto flaw = flaw_of(baseline, policy)) {
            trial.cannot_tell(*flaw);
        } else {
            trial.baselines.push_back(std::move(baseline.digest));
        }
    }
    if (baselines.empty() || !trial.baselines.empty()) apply_leak_rules(trial);
    apply_total_rules(trial);
    apply_pattern_rules(trial);

    GateResult& result = trial.result;
    if (result.rulings.empty()) trial.cannot_tell(why_no_rule_applies(run, policy));
    std::ranges::stable_sort(result.rulings, std::greater{},
                             [](const RuleResult& ruling) { return std::pair(ruling.verdict, ruling.excess()); });
    result.verdict = result.rulings.front().verdict;
    return std::move(result);
}

}  // namespace heapscope
