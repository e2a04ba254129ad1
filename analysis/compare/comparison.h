// The way into comparing: a run, its baselines and a policy go in, and the verdict comes out.
#pragma once

#include <span>

#include "analysis/compare/baseline.h"
#include "analysis/compare/change.h"
#include "analysis/runtime/resources.h"

namespace heapscope {

/// In rising order of gravity.
enum class Verdict : std::uint8_t { Pass, Inconclusive, Fail };

enum class Rule : std::uint8_t { Data, Leak, Total, Band, CostCentre };

/// One rule, applied to one thing.
struct RuleResult {
    Rule rule = Rule::Data;
    Verdict verdict = Verdict::Pass;
    Figure figure = Figure::Peak;  // what was measured
    std::string pattern;           // of a budget for bands or cost centres
    std::optional<double> value;
    std::optional<double> baseline;  // if the limit is relative
    std::optional<double> limit;
    Excess excess = Excess::None;  // over a relative limit
    std::optional<Leak> leak;
    std::optional<ResourceLeak> resource;  // alone, or beside the leak of those threads' stacks
    std::optional<Contribution> culprit;
    std::string reason;  // why it cannot tell, or why it lets growth pass
};

/// Of the leaks in these results, together.
[[nodiscard]] double growth_of(std::span<const RuleResult> results);

/// What the rules say of the leaks alone.
struct LeakVerdict {
    Verdict verdict = Verdict::Inconclusive;
    std::string doubt;                  // why the run's data cannot clear it, if that is so
    std::vector<RuleResult> failing;    // worst first
    std::vector<RuleResult> resources;  // those that fail and those that do not
    std::vector<RuleResult> observed;   // the leaks that the rules excuse, and then the observations

    /// How many leaks the rules let pass, of the heap, of threads and of outside memory.
    [[nodiscard]] std::size_t excused_count() const;
};

struct Comparison {
    Verdict verdict = Verdict::Inconclusive;
    std::vector<RuleResult> results;  // the gravest first
    LeakVerdict leaks;
    bool has_limits = false;           // whether there was a baseline or a budget to hold the run to
    Diagnostics diagnostics;           // of the run, its baselines and the rules
    std::vector<Change> improvements;  // large enough that the baseline no longer guards them
    std::optional<Change> time;        // if it changed much, and has no budget
};

/// Of several runs of one program, puts first the one whose leaks are typical of them, so that they outvote an odd one.
/// Throws if they were not profiled alike.
void put_typical_first(std::vector<Analysis>& runs);

/// The first run is looked at for leaks and causes, and limits hold for the median of all. Throws if the runs and the
/// baselines cannot be compared.
[[nodiscard]] Comparison compare(std::span<const Analysis> runs, std::span<const Baseline> baselines,
                                 const Policy& policy);
[[nodiscard]] inline Comparison compare(const Analysis& run, std::span<const Baseline> baselines,
                                        const Policy& policy) {
    return compare({&run, 1}, baselines, policy);
}

struct BaselineUpdate {
    Comparison comparison;
    std::vector<Measurements> to_save;  // empty if the runs must not be saved
};

/// The same, for a run that is to become the next baseline. With no baseline so far, the run is accepted as it is. With
/// one, only a run that passes may take its place. A run whose data is not sound is never saved.
[[nodiscard]] BaselineUpdate compare_to_save(std::span<const Analysis> runs, std::span<const Baseline> baselines,
                                             const Policy& policy);

}  // namespace heapscope
