// The three families of rules that a comparison applies. Each adds its results to the gate.
#pragma once

#include <fmt/format.h>

#include "analysis/compare/align.h"
#include "analysis/compare/comparison.h"

namespace heapscope {

/// A comparison that is under way.
struct Gate {
    const Analysis& run;
    const Policy& policy;
    std::span<const Analysis> analyses;  // `run` and its reruns
    // Only where there is a baseline or a budget:
    Alignment alignment;
    MeasuredRuns runs;       // aligned; the first is that of `run`
    MeasuredRuns baselines;  // the sound ones, aligned; the first has the median peak
    Comparison comparison;

    [[nodiscard]] const Measurements& now() const { return *runs.front(); }

    void warn(std::string message) { comparison.diagnostics.note(std::move(message)); }
    void cannot_tell(std::string reason) {
        comparison.results.push_back({.verdict = Verdict::Inconclusive, .reason = std::move(reason)});
    }
    void lacks_baseline_for(std::string_view budget) {
        cannot_tell(fmt::format("the budget for {} is relative, and needs a --baseline that measures it", budget));
    }
    /// Passes or fails it by its value and limit.
    void judge(RuleResult result) {
        result.verdict = result.value > result.limit ? Verdict::Fail : Verdict::Pass;
        comparison.results.push_back(std::move(result));
    }
    /// The same for growth, which may be too noisy to tell.
    void judge(RuleResult result, const Difference& difference, double margin);
};

/// What a pattern picks. It is tried on the run's own names, so that it means the same with any baseline or with none.
struct Match {
    std::vector<BandId> bands;  // of the live heap
    std::set<std::string> band_keys;
    std::set<std::string> centre_keys;
};
[[nodiscard]] Match match_of(const Analysis& run, const Alignment& alignment, const std::string& pattern);

/// Finds the growth that the policy accepts.
class Acceptances {
public:
    explicit Acceptances(const Gate& gate);
    /// Null unless it is accepted.
    [[nodiscard]] const Acceptance* of(const Contribution& growth) const;

private:
    std::vector<std::pair<const Acceptance*, Match>> matches_;
};

void apply_leak_rules(Gate& gate);
void apply_total_rules(Gate& gate);
/// A budget holds for the sum of all that its pattern matches: a size caps the bands' peak or the cost centres'
/// allocation, and a percentage the growth of the bands' mean or of that allocation.
void apply_pattern_rules(Gate& gate);

}  // namespace heapscope
