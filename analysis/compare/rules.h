// The three families of rules that the gate applies. Each adds its rulings to the trial.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "analysis/compare/gate.h"

namespace heapscope {

struct Trial {
    const ComparedRun& run;
    const Policy& policy;
    std::vector<Measurements> baselines;  // the sound ones
    GateResult result;

    void cannot_tell(std::string reason) {
        result.rulings.push_back({.verdict = Verdict::Inconclusive, .reason = std::move(reason)});
    }
    void lacks_baseline_for(std::string_view budget) {
        cannot_tell(fmt::format("the budget for {} is relative, and no baseline measures that", budget));
    }

    /// Passes or fails it by its value and limit.
    void judge(RuleResult ruling) {
        ruling.verdict = ruling.value > ruling.limit ? Verdict::Fail : Verdict::Pass;
        result.rulings.push_back(std::move(ruling));
    }

    [[nodiscard]] const Acceptance* acceptance_of(const Contribution& growth) const {
        const auto found = std::ranges::find_if(policy.accepted, [&](const Acceptance& accepted) {
            return Filter{{accepted.pattern}}.passes({growth.key, growth.source}) &&
                   growth.amount <= accepted.up_to.value_or(growth.amount);
        });
        return found == policy.accepted.end() ? nullptr : &*found;
    }
};

void apply_leak_rules(Trial& trial);
void apply_total_rules(Trial& trial);

/// A budget holds for the sum of all that its pattern matches: a size caps the bands' peak or the cost centres'
/// allocation, and a percentage the growth of the bands' mean or of that allocation. Warns of patterns, the accepted
/// ones too, that match nothing.
void apply_pattern_rules(Trial& trial);

}  // namespace heapscope
