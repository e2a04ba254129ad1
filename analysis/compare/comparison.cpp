#include "analysis/compare/comparison.h"

#include <fmt/format.h>

#include "analysis/compare/renames.h"
#include "analysis/compare/rules.h"
#include "analysis/leaks/thresholds.h"
#include "analysis/statistics.h"
#include "parsers/error.h"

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
    if (run.live_heap() != nullptr && run.live_heap()->clock == Clock::Sequence && policy.leaks)
        return fmt::format("it takes {} snapshots to look for leaks in a series: give more, or a baseline or a budget",
                           threshold::censuses_to_clear);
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
    if (result.verdict != Verdict::Fail || dimension_of(result.figure) != Dimension::Size) return 0;
    if (result.resource && !result.leak) return result.resource->bytes();
    // What is only an observation comes after all that is sure.
    if (result.leak) return result.leak->doubt == Doubt::None ? result.leak->growth : 0;
    const double amount = std::max(1.0, result.value.value_or(0) - result.limit.value_or(0));
    // Bytes allocated are no match for bytes held, so they rank after those, among themselves.
    return result.figure == Figure::Allocation ? amount / (amount + 1) : amount;
}

/// What a run spends adds up with its work. What it holds at once should not, so sizes stay as they are.
Measurements for_work(Measurements run, std::optional<double> work) {
    if (!work || !(run.work > 0)) return run;
    const double factor = *work / *run.work;
    const auto scale = [factor](std::optional<double>& amount) {
        if (amount) *amount *= factor;
    };
    if (run.runtime) {
        for (auto* const amount : {&run.runtime->allocated, &run.runtime->elapsed, &run.runtime->gc_time})
            scale(*amount);
    }
    if (!run.costs) return run;
    scale(run.costs->bytes);
    scale(run.costs->omitted_below);
    run.costs->time *= factor;
    for (auto& [key, centre] : run.costs->centres) {
        centre.bytes *= factor;
        centre.time *= factor;
    }
    return run;
}

void add_sides(Gate& gate, std::span<const Analysis> runs, std::span<const Baseline> baselines) {
    gate.alignment = Alignment(*gate.run.measurements(), baselines);
    for (const Analysis& run : runs) gate.runs.push_back(gate.alignment.apply(run.measurements()));
    gate.comparison.diagnostics.append({.warnings = gate.alignment.warnings()});
    for (const Baseline& baseline : baselines) {
        gate.comparison.diagnostics.append(baseline.diagnostics);
        // A cut baseline would make a healthy run look worse, so nothing is held against it.
        if (std::string flaw = flaw_of(baseline, gate.policy); !flaw.empty()) {
            gate.cannot_tell(std::move(flaw));
            continue;
        }
        // A profile is cut down just as a stored baseline is, so that the two give the same verdicts.
        gate.baselines.push_back(follow_renames(gate.alignment.apply(std::make_shared<Measurements>(
                                                    for_work(trimmed(*baseline.measurements), gate.policy.work))),
                                                gate.now()));
    }
    std::vector<double> peaks;
    for (const auto& baseline : gate.baselines) peaks.push_back(figure_of(*baseline, Figure::Peak).value_or(0));
    if (!peaks.empty()) std::swap(gate.baselines.front(), gate.baselines[index_of_median(peaks)]);
}

}  // namespace

double growth_of(std::span<const RuleResult> results) {
    double growth = 0;
    for (const RuleResult& result : results) {
        if (result.leak) {
            growth += result.leak->growth;
        } else if (result.resource) {
            growth += result.resource->bytes();
        }
    }
    return growth;
}

std::size_t LeakVerdict::excused_count() const {
    const auto is_leak = [](const RuleResult& result) { return result.leak->doubt == Doubt::None; };
    return static_cast<std::size_t>(std::ranges::count_if(observed, is_leak) +
                                    std::ranges::count(resources, Verdict::Pass, &RuleResult::verdict));
}

void put_typical_first(std::vector<Analysis>& runs) {
    if (runs.size() < 2) return;
    const auto kinds_of = [](const Profile& run) {
        return std::tuple(run.heap ? std::optional(run.heap->breakdown) : std::nullopt, run.tree.has_value(),
                          run.runtime.has_value());
    };
    for (const Analysis& run : runs) {
        if (kinds_of(run.profile()) != kinds_of(runs.front().profile()))
            throw Error(
                "{} is no rerun of {}: give each run the same RTS flags, and name the same kinds of files for it",
                run.profile().file, runs.front().profile().file);
    }
    const auto can_tell = [](const Analysis& run) { return run.leaks().can_tell; };
    const auto largest = [](const std::vector<Leak>& found) {
        return found.empty() ? 0 : std::ranges::max(found, {}, &Leak::growth).growth;
    };
    std::ranges::stable_sort(runs, std::greater{}, [&](const Analysis& run) {
        return std::tuple(can_tell(run), largest(run.leaks().leaks), largest(run.leaks().observations),
                          run.heap_figures().peak);
    });
    const auto typical = runs.begin() + (std::max<std::ptrdiff_t>(1, std::ranges::count_if(runs, can_tell)) - 1) / 2;
    std::rotate(runs.begin(), typical, typical + 1);
}

Comparison compare(std::span<const Analysis> runs, std::span<const Baseline> baselines, const Policy& policy) {
    const Analysis& run = runs.front();
    Gate gate{run, policy, runs};
    Comparison& comparison = gate.comparison;
    for (const Analysis& each : runs) {
        comparison.diagnostics.append(each.profile().diagnostics);
        if (comparison.leaks.doubt.empty()) comparison.leaks.doubt = flaw_of(each, policy);
        if (run.leaks().leaks.empty() && !each.leaks().leaks.empty())
            gate.warn(each.profile().file + " shows a leak, which most of the runs do not");
    }
    comparison.has_limits = !baselines.empty() || policy.has_budgets();

    if (!comparison.leaks.doubt.empty()) gate.cannot_tell(comparison.leaks.doubt);

    if (comparison.has_limits) add_sides(gate, runs, baselines);
    if (baselines.empty() || !gate.baselines.empty()) apply_leak_rules(gate);
    if (comparison.has_limits) apply_total_rules(gate);
    apply_pattern_rules(gate);
    if (comparison.results.empty()) gate.cannot_tell(why_no_rule_applies(run, policy));

    std::ranges::stable_sort(comparison.results, std::greater{},
                             [](const RuleResult& result) { return std::pair(result.verdict, excess_of(result)); });
    comparison.verdict = comparison.results.front().verdict;
    return std::move(comparison);
}

BaselineUpdate compare_to_save(std::span<const Analysis> runs, std::span<const Baseline> baselines,
                               const Policy& policy) {
    const bool are_sound = std::ranges::all_of(runs, [&](const Analysis& run) {
        const Profile& profile = run.profile();
        return flaw_of(run, policy).empty() && (profile.heap || profile.tree || profile.runtime);
    });
    std::vector<Baseline> themselves;
    for (const Analysis& run : runs) themselves.push_back({run.measurements()});
    BaselineUpdate update{compare(runs, are_sound && baselines.empty() ? themselves : baselines, policy)};
    if (are_sound && (baselines.empty() || update.comparison.verdict == Verdict::Pass)) {
        for (const Analysis& run : runs) update.to_save.push_back(trimmed(*run.measurements()));
    }
    return update;
}

}  // namespace heapscope
