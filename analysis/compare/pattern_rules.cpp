// The budgets for bands and cost centres.
#include <functional>
#include <numeric>

#include "analysis/compare/rules.h"
#include "analysis/heap/layers.h"
#include "analysis/statistics.h"

namespace heapscope {
namespace {

/// What a budget adds up: each band's mean, or each cost centre's allocation. Nothing if the run does not measure that.
template <class Picks>
std::optional<std::vector<Contribution>> parts_of(const Measurements& run, Rule rule, Picks picks) {
    std::vector<Contribution> parts;
    if (rule == Rule::Band) {
        if (!figure_of(run, Figure::Mean)) return std::nullopt;
        for (const auto& [key, band] : run.heap->bands) {
            if (picks(key)) parts.push_back({band.name, band.source, band.mean});
        }
    } else {
        if (!run.costs || !run.costs->bytes) return std::nullopt;
        for (const auto& [key, centre] : run.costs->centres) {
            if (picks(key)) parts.push_back({centre.name, centre.source, centre.bytes});
        }
    }
    return parts;
}

double sum_of(const std::vector<Contribution>& parts) {
    return std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus{}, std::mem_fn(&Contribution::amount));
}

std::optional<Contribution> largest_of(const std::vector<Contribution>& parts) {
    return parts.empty() ? std::nullopt : std::optional(std::ranges::max(parts, {}, &Contribution::amount));
}

/// `parts` are what the pattern picks now, under these keys.
void judge_growth(Gate& gate, RuleResult result, std::vector<Contribution> parts, const std::set<std::string>& keys,
                  double tolerance) {
    std::vector<double> sums;
    std::vector<std::map<std::string, double>> olds;
    double most_unknown = 0;
    for (const auto& side : gate.baselines) {
        const Measurements& baseline = *side;
        const auto old_parts = parts_of(baseline, result.rule, [&](const std::string& key) {
            return keys.contains(key) || matches_pattern(result.pattern, key);
        });
        if (!old_parts) continue;
        std::map<std::string, double>& old = olds.emplace_back();
        for (const Contribution& part : *old_parts) old[part.key.text()] = part.amount;
        sums.push_back(sum_of(*old_parts));

        const double omitted =
            result.rule == Rule::Band ? baseline.heap->omitted_below : baseline.costs->omitted_below.value_or(0);
        double unknown = 0;
        for (const Contribution& part : parts)
            unknown += old.contains(part.key.text()) ? 0 : std::min(part.amount, omitted);
        if (result.rule == Rule::CostCentre)
            unknown += static_cast<double>(parts.size()) * (baseline.costs->rounding + gate.now().costs->rounding);
        most_unknown = std::max(most_unknown, unknown);
    }
    if (sums.empty()) {
        gate.lacks_baseline_for(result.pattern);
        return;
    }

    std::vector<double> new_sums;
    for (const auto& run : gate.runs) {
        if (const auto own = parts_of(*run, result.rule, [&](const std::string& key) { return keys.contains(key); }))
            new_sums.push_back(sum_of(*own));
    }
    std::map<std::string, double>& typical = olds[index_of_median(sums)];
    for (Contribution& part : parts) part.amount -= typical[part.key.text()];
    result.culprit = largest_of(parts);
    const Difference difference(sums, new_sums);
    gate.judge(std::move(result), difference,
               std::max(tolerance * difference.before + most_unknown, gate.policy.floor));
}

/// Of what the pattern picks in each run: the bands' peak, or the cost centres' allocation.
double median_size(const Gate& gate, Rule rule, const std::string& pattern) {
    std::vector<double> sizes;
    for (std::size_t i = 0; i < gate.runs.size(); ++i) {
        const Match match = match_of(gate.analyses[i], gate.alignment, pattern);
        if (const auto parts =
                parts_of(*gate.runs[i], rule, [&](const std::string& key) { return match.centre_keys.contains(key); }))
            sizes.push_back(rule == Rule::Band ? std::ranges::max(totals_of(*gate.analyses[i].live_heap(), match.bands))
                                               : sum_of(*parts));
    }
    return median_of(sizes);
}

void judge_budget(Gate& gate, Rule rule, const std::string& pattern, const Budget& budget) {
    const bool of_bands = rule == Rule::Band;
    const Match match = match_of(gate.run, gate.alignment, pattern);
    const std::set<std::string>& keys = of_bands ? match.band_keys : match.centre_keys;
    const auto parts = parts_of(gate.now(), rule, [&](const std::string& key) { return keys.contains(key); });
    if (!parts) {
        gate.cannot_tell(fmt::format("the budget for {} needs {}", pattern,
                                     of_bands ? "a heap profile with censuses" : "a .prof report"));
        return;
    }
    // A mistyped or outdated pattern would otherwise pass for ever.
    if (parts->empty()) {
        gate.cannot_tell(fmt::format("the budget's pattern {} matches no {}; correct it, or remove the budget", pattern,
                                     of_bands ? "band" : "cost centre"));
        return;
    }
    if (budget.most)
        gate.judge({.rule = rule,
                    .figure = of_bands ? Figure::Peak : Figure::Allocation,
                    .pattern = pattern,
                    .value = median_size(gate, rule, pattern),
                    .limit = budget.most,
                    .culprit = largest_of(*parts)});
    if (budget.growth)
        judge_growth(gate, {.rule = rule, .figure = of_bands ? Figure::Mean : Figure::Allocation, .pattern = pattern},
                     *parts, keys, *budget.growth);
}

}  // namespace

void apply_pattern_rules(Gate& gate) {
    for (const auto& [pattern, budget] : gate.policy.bands) judge_budget(gate, Rule::Band, pattern, budget);
    for (const auto& [pattern, budget] : gate.policy.centres) judge_budget(gate, Rule::CostCentre, pattern, budget);
    for (const Acceptance& accepted : gate.policy.accepted) {
        if (const Match match = match_of(gate.run, gate.alignment, accepted.pattern);
            match.bands.empty() && match.centre_keys.empty() &&
            std::ranges::none_of(gate.comparison.results, [&](const RuleResult& result) {
                return result.resource && matches_pattern(accepted.pattern, result.resource->name);
            }))
            gate.warn(fmt::format("the accepted pattern {} matches no band or cost centre", accepted.pattern));
    }
}

}  // namespace heapscope
