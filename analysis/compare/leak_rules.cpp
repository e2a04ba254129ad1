#include <algorithm>

#include "analysis/compare/rules.h"

namespace heapscope {
namespace {

/// What leaked in the baseline under this key. A refactoring can give a leaking stack other callers.
double old_leak_of(const Name& key, const HeapMeasurements& before, const HeapMeasurements& now) {
    if (const auto same = before.bands.find(key.text()); same != before.bands.end()) return same->second.leak;
    double leak = 0;
    for (const auto& [old_key, band] : before.bands) {
        const auto* const old_stack = band.name.as<Name::Stack>();
        const auto* const stack = key.as<Name::Stack>();
        const bool moved = band.leak > 0 && old_stack != nullptr && stack != nullptr && !now.bands.contains(old_key) &&
                           old_stack->frames.front() == stack->frames.front();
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
    const auto old = before.heap->bands.find(growth.key.text());
    return old != before.heap->bands.end() &&
           now.heap->bands.at(growth.key.text()).late_mean - old->second.late_mean < growth.amount / 4;
}

/// Why this growth does not fail the run. Empty if it does.
std::string excuse_for(const Contribution& growth, const Gate& gate, const Acceptances& acceptances) {
    if (!gate.policy.leaks) return "the rules say not to fail on leaks";
    if (const Acceptance* const accepted = acceptances.of(growth)) return "accepted: " + accepted->reason;
    const bool old = std::ranges::any_of(gate.baselines, [&](const Measurements& before) {
        return is_old(growth, before, *gate.now, gate.policy.floor);
    });
    return old ? "the baseline has it too" : "";
}

/// Each band is judged alone, so that a new leak cannot hide in step with an old one.
void judge_leak(Gate& gate, const Leak& leak, const Acceptances& acceptances) {
    RuleResult fresh{.rule = Rule::Leak, .verdict = Verdict::Fail, .leak = leak};
    RuleResult excused{.rule = Rule::Leak, .leak = leak};
    for (RuleResult* part : {&fresh, &excused}) part->leak->suspects.clear();
    for (const Suspect& suspect : leak.suspects) {
        const Band& band = gate.run.live_heap()->bands[suspect.band];
        const std::string excuse =
            excuse_for({gate.alignment.key_of(band.name), band.source, suspect.growth}, gate, acceptances);
        RuleResult& part = excuse.empty() ? fresh : excused;
        part.leak->suspects.push_back(suspect);
        if (part.culprit) continue;
        part.culprit = {stable_key(band.name), band.source, suspect.growth};
        part.reason = excuse;
    }
    const bool divided = fresh.culprit && excused.culprit;
    for (RuleResult* part : {&fresh, &excused}) {
        if (divided) {
            part->leak->growth = 0;
            for (const Suspect& suspect : part->leak->suspects) part->leak->growth += suspect.growth;
        }
        if (part->culprit)
            (part == &fresh ? gate.comparison.leaks.failing : gate.comparison.leaks.excused)
                .push_back(std::move(*part));
    }
}

}  // namespace

void apply_leak_rules(Gate& gate) {
    const LeakReport& report = gate.run.leaks();
    LeakVerdict& leaks = gate.comparison.leaks;
    const Acceptances acceptances(gate);
    for (const Leak& leak : report.leaks) judge_leak(gate, leak, acceptances);
    if (!leaks.failing.empty()) {
        leaks.verdict = Verdict::Fail;
    } else if (report.can_tell && leaks.doubt.empty()) {
        leaks.verdict = Verdict::Pass;
    }

    if (!gate.policy.leaks) return;
    std::vector<RuleResult>& results = gate.comparison.results;
    for (const auto* found : {&leaks.failing, &leaks.excused})
        results.insert(results.end(), found->begin(), found->end());
    if (report.can_tell && report.leaks.empty()) results.push_back({.rule = Rule::Leak});
    if (!report.can_tell && gate.comparison.has_limits && gate.run.profile().heap &&
        gate.run.profile().heap->censuses.size() > 1)
        gate.warn("there is too little to look for leaks in; heapscope leaks says why");
}

}  // namespace heapscope
