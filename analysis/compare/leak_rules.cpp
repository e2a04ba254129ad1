#include <algorithm>

#include "analysis/compare/rules.h"
#include "parsers/model/band_name.h"

namespace heapscope {
namespace {

/// What leaked in the baseline under this key. A refactoring can give a leaking stack other callers.
double old_leak_of(const std::string& key, const HeapMeasurements& before, const HeapMeasurements& now) {
    if (const auto same = before.bands.find(key); same != before.bands.end()) return same->second.leak;
    double leak = 0;
    for (const auto& [old_key, band] : before.bands) {
        const bool moved = band.leak > 0 && before.breakdown == Breakdown::Stack && !now.bands.contains(old_key) &&
                           split_stack(old_key).front() == split_stack(key).front();
        if (moved) leak += band.leak;
    }
    return leak;
}

/// A leak is old if the baseline has it and it is not much worse. It is old too if its band ends no larger than it
/// did there: then this run is only shorter, or on the edge of the test.
bool is_old(const Contribution& growth, const Measurements& before, const Measurements& now, double floor) {
    const auto no_worse = [&](double old_leak, double lengthening) {
        return old_leak > 0 && growth.amount <= 2.5 * old_leak * std::max(1.0, lengthening) + floor;
    };
    if (!now.heap)
        return before.runtime &&
               no_worse(before.runtime->live_leak,
                        now.runtime->elapsed.value_or(0) / std::max(before.runtime->elapsed.value_or(0), 1e-6));
    if (!before.heap) return false;
    if (no_worse(old_leak_of(growth.key, *before.heap, *now.heap),
                 now.heap->duration / std::max(before.heap->duration, 1e-6)))
        return true;
    const auto old = before.heap->bands.find(growth.key);
    return old != before.heap->bands.end() &&
           now.heap->bands.at(growth.key).late_mean - old->second.late_mean < growth.amount / 4;
}

/// Each band is judged alone, so that a new leak cannot hide in step with an old one.
void rule_on_leak(Trial& trial, const Leak& leak) {
    RuleResult fresh{.rule = RuleResult::Rule::Leak, .verdict = Verdict::Fail, .leak = leak};
    RuleResult excused{.rule = RuleResult::Rule::Leak, .leak = leak};
    for (RuleResult* part : {&fresh, &excused}) part->leak->suspects.clear();
    for (const Suspect& suspect : leak.suspects) {
        const Band& band = trial.run.heap->bands[suspect.band];
        const Contribution growth{band.name, band.source, suspect.growth};
        const Acceptance* const accepted = trial.acceptance_of(growth);
        const bool old = std::ranges::any_of(trial.baselines, [&](const Measurements& before) {
            return is_old(growth, before, trial.run.digest, trial.policy.floor);
        });
        RuleResult& part = accepted != nullptr || old ? excused : fresh;
        part.leak->suspects.push_back(suspect);
        if (part.culprit) continue;
        part.culprit = growth;
        if (&part == &excused)
            part.reason = accepted != nullptr ? "accepted: " + accepted->reason : "the baseline has it too";
    }
    const bool divided = fresh.culprit && excused.culprit;
    for (RuleResult* part : {&fresh, &excused}) {
        if (divided) {
            part->leak->growth = 0;
            for (const Suspect& suspect : part->leak->suspects) part->leak->growth += suspect.growth;
        }
        if (part->culprit) trial.result.rulings.push_back(std::move(*part));
    }
}

}  // namespace

void apply_leak_rules(Trial& trial) {
    const ComparedRun& run = trial.run;
    if (!trial.policy.leaks || !run.heap) return;
    if (run.leaks.can_tell && run.leaks.leaks.empty()) trial.result.rulings.push_back({.rule = RuleResult::Rule::Leak});
    if (!run.leaks.can_tell && run.digest.heap && run.heap->censuses.size() > 1)
        trial.result.warnings.emplace_back("there is too little to look for leaks in; heapscope leaks says why");
    for (const Leak& leak : run.leaks.leaks) rule_on_leak(trial, leak);
}

}  // namespace heapscope
