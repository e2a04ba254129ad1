#include <algorithm>

#include "analysis/compare/rules.h"
#include "analysis/heap/layers.h"
#include "analysis/stable_key.h"

namespace heapscope {
namespace {

/// The largest band or cost centre, when there is no baseline to say which one grew.
std::optional<Contribution> largest_part(const Measurements& digest, Figure figure) {
    const Measurements empty{
        .heap = HeapMeasurements{.censuses = 1}, .costs = CostMeasurements{.bytes = 0}, .runtime = digest.runtime};
    const auto change = change_of(figure, {&empty, 1}, digest);
    return change && !change->causes.empty() ? std::optional(change->causes.front()) : std::nullopt;
}

/// How much of the peak is accepted growth. Another band may peak in another phase, so this looks at every census:
/// it is how far the peak would fall if the accepted bands were held to what they were at the baseline's peak.
double accepted_peak(const Trial& trial, RuleResult& ruling) {
    const auto baseline = std::ranges::find_if(
        trial.baselines, [](const Measurements& digest) { return figure_of(digest, Figure::Peak).has_value(); });
    const Heap& heap = *trial.run.heap;
    std::vector<BandId> accepted;
    double old_size = 0;
    for (BandId id = 0; id < heap.bands.size(); ++id) {
        const Band& band = heap.bands[id];
        if (band.left_out > 0) continue;
        const auto known = baseline->heap->bands.find(band.name);
        const BandMeasurements before = known == baseline->heap->bands.end() ? BandMeasurements{} : known->second;
        const Contribution rise{band.name, band.source, trial.run.digest.heap->bands.at(band.name).peak - before.peak};
        if (const Acceptance* const acceptance = trial.acceptance_of(rise)) {
            accepted.push_back(id);
            old_size += before.at_heap_peak;
            if (rise.amount > 0) ruling.reason = "accepted: " + acceptance->reason;
        } else if (rise.amount > (ruling.culprit ? ruling.culprit->amount : 0)) {
            ruling.culprit = rise;
        }
    }
    std::vector<double> held = totals_of(heap);
    std::ranges::transform(held, totals_of(heap, accepted), held.begin(),
                           [old_size](double total, double part) { return total - std::max(0.0, part - old_size); });
    return *ruling.value - std::ranges::max(held);
}

void rule_on_growth_of_total(Trial& trial, Change change, double tolerance) {
    const double margin = margin_of(change, tolerance, trial.policy.floor);
    RuleResult ruling{.rule = RuleResult::Rule::Total,
                      .figure = change.figure,
                      .value = change.now,
                      .baseline = change.before,
                      .limit = change.before + margin,
                      .widened = margin == change.noise};
    put_named_first(change.causes, &Contribution::amount, [](const Contribution& cause) { return cause.key; });
    if (change.figure == Figure::Peak && !trial.policy.accepted.empty()) {
        *ruling.limit += accepted_peak(trial, ruling);
    } else {
        for (const Contribution& cause : change.causes) {
            if (cause.amount <= 0) break;
            if (const Acceptance* const accepted = trial.acceptance_of(cause)) {
                *ruling.limit += cause.amount;
                ruling.reason = "accepted: " + accepted->reason;
            } else if (!ruling.culprit) {
                ruling.culprit = cause;
            }
        }
    }
    trial.judge(std::move(ruling));
    const bool much_better = -change.amount() > margin_of(change, std::max(1.5 * tolerance, 0.1), trial.policy.floor);
    if (much_better && change.figure != Figure::Time) trial.result.improvements.push_back(std::move(change));
}

/// Says whether the figure was compared with a baseline.
bool rule_on_total(Trial& trial, Figure figure) {
    const Measurements& digest = trial.run.digest;
    const Policy& policy = trial.policy;
    const Budget budget = policy.totals.contains(figure) ? policy.totals.at(figure) : Budget{};
    const std::string_view name = figure_names.at(static_cast<std::size_t>(figure));
    const auto value = figure_of(digest, figure);
    if ((budget.most || budget.growth) && !value) {
        trial.cannot_tell(fmt::format("{} does not measure the {} that has a budget", digest.file, name));
        return false;
    }
    if (budget.most)
        trial.judge({.rule = RuleResult::Rule::Total,
                     .figure = figure,
                     .value = value,
                     .limit = budget.most,
                     .culprit = value > budget.most ? largest_part(digest, figure) : std::nullopt});

    // What a stopped run allocated depends on when it was stopped, and censuses measure residency better.
    const bool all_finished = digest.finished && std::ranges::all_of(trial.baselines, &Measurements::finished);
    const auto censused = [](const Measurements& run) { return figure_of(run, Figure::Peak).has_value(); };
    const bool skipped =
        (figure == Figure::Allocation && !all_finished && policy.allow_unfinished) ||
        (figure == Figure::Residency && censused(digest) && std::ranges::any_of(trial.baselines, censused));
    const auto tolerance = budget.growth ? budget.growth : skipped ? std::nullopt : usual_tolerance(figure);
    if (!tolerance) return false;
    if (auto change = change_of(figure, trial.baselines, digest)) {
        rule_on_growth_of_total(trial, std::move(*change), *tolerance);
        return true;
    }
    if (budget.growth) {
        trial.lacks_baseline_for(name);
    } else if (std::ranges::any_of(trial.baselines, [figure](const Measurements& baseline) {
                   return figure_of(baseline, figure).has_value();
               })) {
        trial.result.warnings.push_back(
            fmt::format("the {} is not checked, since {} does not measure it as the baseline does", name, digest.file));
    }
    return false;
}

}  // namespace

void apply_total_rules(Trial& trial) {
    bool compared = false;
    for (std::size_t figure = 0; figure < figure_names.size(); ++figure)
        compared = rule_on_total(trial, static_cast<Figure>(figure)) || compared;

    // A profile that was left off the command line must not quietly take its rules with it.
    const Measurements& digest = trial.run.digest;
    const auto lost = [&](auto has) { return !has(digest) && std::ranges::any_of(trial.baselines, has); };
    if (!trial.baselines.empty() && !compared) {
        trial.cannot_tell(fmt::format("{} and the baseline measure nothing in common", digest.file));
    } else if (lost([](const Measurements& run) { return run.heap.has_value(); })) {
        trial.cannot_tell(fmt::format("the baseline has a heap profile and {} has none", digest.file));
    } else if (lost([](const Measurements& run) { return run.costs && run.costs->bytes; })) {
        trial.cannot_tell(fmt::format("the baseline has a .prof report and {} has none", digest.file));
    }
}

}  // namespace heapscope
