// The rules of `check`.
#pragma once

#include "analysis/compare/change.h"
#include "analysis/compare/digest.h"

namespace heapscope {

/// In rising order of gravity.
enum class Verdict : std::uint8_t { Pass, Inconclusive, Fail };

/// One rule, applied to one thing.
struct RuleResult {
    enum class Rule : std::uint8_t { Data, Leak, Total, Band, CostCentre };

    Rule rule = Rule::Data;
    Verdict verdict = Verdict::Pass;
    Figure figure = Figure::Peak;  // what was measured
    std::string pattern;           // of a budget for bands or cost centres
    std::optional<double> value;
    std::optional<double> baseline;  // if the limit is relative
    std::optional<double> limit;
    bool widened = false;  // the limit is the noise's, and not the tolerance's
    std::optional<Leak> leak;
    std::optional<Contribution> culprit;
    std::string reason;  // why it cannot tell, or why it lets growth pass

    /// How bad a failure is: the bytes that are too many, where it is about memory held.
    [[nodiscard]] double excess() const;
};

struct GateResult {
    Verdict verdict = Verdict::Inconclusive;
    std::vector<RuleResult> rulings;  // the gravest first
    std::vector<std::string> warnings;
    std::vector<Change> improvements;  // large enough that the baseline no longer guards them
};

/// What to store of a run. Nothing if its data is not sound.
[[nodiscard]] std::optional<Measurements> baseline_from(const ComparedRun& run, const Policy& policy);

/// Aligns `run` with the baselines first, and so throws if they cannot be compared.
[[nodiscard]] GateResult check_run(ComparedRun& run, std::vector<ComparedRun> baselines, const Policy& policy);

}  // namespace heapscope
