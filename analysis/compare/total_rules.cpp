#include <algorithm>
#include <cmath>

#include "analysis/blame.h"
#include "analysis/compare/rules.h"
#include "analysis/heap/layers.h"
#include "analysis/stable_key.h"
#include "analysis/statistics.h"

namespace heapscope {
namespace {

/// The largest band or cost centre, when there is no baseline to say which one grew.
std::optional<Contribution> largest_part(const MeasuredRuns& runs, Figure figure) {
    const Measurements empty{.heap = HeapMeasurements{.censuses = 1, .live_peak = 0, .live_mean = 0},
                             .costs = CostMeasurements{.bytes = 0},
                             .runtime = runs.front()->runtime};
    const auto change = change_of(figure, {std::make_shared<Measurements>(empty)}, runs);
    return change && !change->causes.empty() ? std::optional(change->causes.front()) : std::nullopt;
}

/// How much of the peak is accepted growth. Another band may peak in another phase, so this looks at every census:
/// it is how far the peak would fall if the accepted bands were held to what they were at the baseline's peak.
double accepted_peak(const Gate& gate, const Acceptances& acceptances, RuleResult& result) {
    const auto& baseline = *std::ranges::find_if(
        gate.baselines, [](const auto& side) { return figure_of(*side, Figure::Peak).has_value(); });
    std::set<std::string> accepted_keys;
    double old_size = 0;
    for (const auto& [key, band] : gate.now().heap->bands) {
        const auto known = baseline->heap->bands.find(key);
        const BandMeasurements before = known == baseline->heap->bands.end() ? BandMeasurements{} : known->second;
        const Contribution rise{band.name, band.source, band.peak - before.peak};
        if (const Acceptance* const acceptance = acceptances.of(rise)) {
            accepted_keys.insert(key);
            old_size += before.at_heap_peak;
            if (rise.amount > 0) result.reason = "accepted: " + acceptance->reason;
        } else if (rise.amount > (result.culprit ? result.culprit->amount : 0)) {
            result.culprit = rise;
        }
    }
    const Heap& heap = *gate.run.profile().heap;
    std::vector<BandId> accepted;
    for (const BandId id : heap.bands.ids()) {
        if (accepted_keys.contains(gate.alignment.key_of(heap.bands[id].name).text())) accepted.push_back(id);
    }
    std::vector<double> held = totals_of(heap);
    std::ranges::transform(held, totals_of(heap, accepted), held.begin(),
                           [old_size](double total, double part) { return total - std::max(0.0, part - old_size); });
    return gate.now().heap->whole.peak - std::ranges::max(held);
}

/// A longer run spends less of its time warming up, which raises its mean and is no regression.
bool only_warms_up_less(const Gate& gate, double tolerance) {
    const HeapMeasurements& now = *gate.now().heap;
    return std::ranges::all_of(gate.baselines, [&](const auto& baseline) {
        const auto& before = baseline->heap;
        return before && now.duration > 1.25 * before->duration &&
               now.whole.late_mean <= (1 + tolerance) * before->whole.late_mean &&
               now.whole.peak <= (1 + tolerance) * before->whole.peak && before->whole.late_mean > before->whole.mean;
    });
}

void judge_growth(Gate& gate, Change change, double tolerance) {
    double margin = margin_of(change, tolerance, gate.policy.floor);
    RuleResult result{.rule = Rule::Total, .figure = change.figure};
    if ((change.figure == Figure::Mean || change.figure == Figure::LiveMean) && change.amount() > margin &&
        only_warms_up_less(gate, tolerance)) {
        const HeapMeasurements& before = *gate.baselines.front()->heap;
        margin += (1 + tolerance) * (before.whole.late_mean - before.whole.mean);
        result.reason =
            "this run is longer than the baseline and spends less of its time warming up, so its mean is compared "
            "with the baseline's last third";
    }
    const Acceptances acceptances(gate);
    put_named_first(change.causes, &Contribution::amount, [](const Contribution& cause) { return cause.key; });
    if (change.figure == Figure::Peak && !gate.policy.accepted.empty()) {
        margin += accepted_peak(gate, acceptances, result);
    } else {
        for (const Contribution& cause : change.causes) {
            if (cause.amount <= 0) break;
            if (const Acceptance* const accepted = acceptances.of(cause)) {
                margin += cause.amount;
                result.reason = "accepted: " + accepted->reason;
            } else if (!result.culprit) {
                result.culprit = cause;
            }
        }
    }
    gate.judge(std::move(result), change, margin);
    // With other arguments the gain may be only a smaller workload, which must not become the baseline.
    if (change.amount() < 0 && is_notable(change, std::max(1.5 * tolerance, 0.1), gate.policy.floor) &&
        dimension_of(change.figure) == Dimension::Size && !gate.alignment.arguments_differ())
        gate.comparison.improvements.push_back(std::move(change));
}

/// Time is too noisy to fail a run by default, but nobody wants to miss a large change.
std::optional<Change> large_change_in_time(const Gate& gate) {
    auto change = change_of(Figure::Time, gate.baselines, gate.runs);
    if (const auto& before = gate.baselines.front()->heap; !change && before && gate.now().heap)
        change = {{{before->duration}, {gate.now().heap->duration}}, Figure::Time};
    constexpr double factor = 1.5;
    constexpr Seconds least = 0.1;
    if (!change || std::abs(change->amount()) <= std::max(least, change->noise())) return std::nullopt;
    return change->now > factor * change->before || change->before > factor * change->now ? change : std::nullopt;
}

std::optional<double> median_figure(const MeasuredRuns& runs, Figure figure) {
    std::vector<double> values;
    for (const auto& run : runs) {
        const auto value = figure_of(*run, figure);
        if (!value) return std::nullopt;
        values.push_back(*value);
    }
    return median_of(values);
}

/// Why a figure that reads within a limit may yet be past it. Empty if it cannot.
std::string doubt_about(const Analysis& run, Figure figure, double limit) {
    const RuntimeFigures& runtime = run.runtime_figures();
    if (figure == Figure::Memory && runtime.most_memory_possible > limit)
        return "an eventlog from before GHC 9.2 misses memory that was soon returned; name the run's +RTS -sFILE "
               "beside it";
    const bool of_censuses = figure == Figure::Peak || figure == Figure::Mean;
    if (of_censuses && run.profile().heap->lacks_many && !(runtime.totals.max_live && runtime.totals.max_live <= limit))
        return "the eventlog of -hr lacks the band MANY; name the run's .hp file beside it";
    return "";
}

/// The live data is held to the budgets of the censuses.
Figure budgeted_as(Figure figure) {
    if (figure == Figure::LivePeak) return Figure::Peak;
    return figure == Figure::LiveMean ? Figure::Mean : figure;
}

void judge_budget(Gate& gate, Figure figure, double value, double most) {
    const std::string_view name = figure_names.at(static_cast<std::size_t>(figure));
    if (const std::string doubt = value <= most ? doubt_about(gate.run, figure, most) : ""; !doubt.empty()) {
        gate.cannot_tell(fmt::format("the {} may be over its budget, since {}", name, doubt));
    } else if (value > most && (figure == Figure::Pause || figure == Figure::GcShare) &&
               settings_of(gate.run.profile(), gate.run.runtime_figures()).takes_censuses) {
        gate.cannot_tell(
            fmt::format("the {} is over its budget, but censuses add to it; check it on a run without them, as record "
                        "--time-only and a scenario with time_only take",
                        name));
    } else {
        gate.judge({.rule = Rule::Total,
                    .figure = figure,
                    .value = value,
                    .limit = most,
                    .culprit = value > most ? largest_part(gate.runs, figure) : std::nullopt});
    }
}

/// Says whether the figure was compared with a baseline.
bool judge_total(Gate& gate, Figure figure) {
    const Measurements& run = gate.now();
    const Policy& policy = gate.policy;
    if (!says_more(figure, run)) return false;
    const Figure budgeted = budgeted_as(figure);
    const Budget budget = policy.totals.contains(budgeted) ? policy.totals.at(budgeted) : Budget{};
    const std::string_view name = figure_names.at(static_cast<std::size_t>(figure));
    const auto value = median_figure(gate.runs, figure);
    if ((budget.most || budget.growth) && !value) {
        gate.cannot_tell(fmt::format("{} does not measure the {} that has a budget", run.file, name));
        return false;
    }
    if (budget.most) judge_budget(gate, figure, *value, *budget.most);

    // What a stopped run allocated depends on when it was stopped, and censuses measure residency better.
    const bool all_finished = run.finished && std::ranges::all_of(gate.baselines, &Measurements::finished);
    const auto censused = [](const auto& side) { return figure_of(*side, Figure::Peak).has_value(); };
    const bool skipped =
        (figure == Figure::Allocation && !all_finished && policy.allow_unfinished) ||
        (figure == Figure::Residency && censused(&run) && std::ranges::any_of(gate.baselines, censused));
    if (skipped && !budget.growth) return false;
    const auto tolerance = budget.growth ? budget.growth : usual_tolerance(figure);
    if (!tolerance) return false;
    if (auto change = change_of(figure, gate.baselines, gate.runs)) {
        judge_growth(gate, std::move(*change), *tolerance);
        return true;
    }
    if (budget.growth && figure == budgeted) {
        gate.lacks_baseline_for(name);
    } else if (std::ranges::any_of(gate.baselines, [figure](const auto& baseline) {
                   return figure_of(*baseline, figure).has_value();
               })) {
        gate.warn(
            fmt::format("the {} is not checked, since {} does not measure it as the baseline does", name, run.file));
    }
    return false;
}

}  // namespace

void apply_total_rules(Gate& gate) {
    bool compared = false;
    for (std::size_t figure = 0; figure < figure_names.size(); ++figure)
        compared = judge_total(gate, static_cast<Figure>(figure)) || compared;

    if (!gate.baselines.empty() && !gate.policy.totals.contains(Figure::Time))
        gate.comparison.time = large_change_in_time(gate);

    // A profile that was left off the command line must not quietly take its rules with it.
    const Measurements& run = gate.now();
    const auto lost = [&](auto has) { return !has(&run) && std::ranges::any_of(gate.baselines, has); };
    if (!gate.baselines.empty() && !compared) {
        gate.cannot_tell(fmt::format("{} and the baseline measure nothing in common", run.file));
    } else if (lost([](const auto& side) { return side->heap.has_value(); })) {
        gate.cannot_tell(fmt::format("the baseline has a heap profile and {} has none", run.file));
    } else if (lost([](const auto& side) { return side->costs && side->costs->bytes; })) {
        gate.cannot_tell(fmt::format("the baseline has a .prof report and {} has none", run.file));
    }
}

}  // namespace heapscope
