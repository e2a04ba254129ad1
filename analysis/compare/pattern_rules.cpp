

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "analysis/compare/rules.h"
#include "analysis/heap/layers.h"

namespace heapscope {
namespace {

using Rule = RuleResult::Rule;

/// What a budget adds up: each band's mean, or each cost centre's allocation.
std::optional<std::vector<Contribution>> parts_of(const Measurements& digest, Rule rule) {
    std::vector<Contribution> parts;
    if (rule == Rule::Band) {
        if (!figure_of(digest, Figure::Mean)) return std::nullopt;
        for (const auto& [key, band] : digest.heap->bands) parts.push_back({key, band.source, band.mean});
    } else {
        if (!digest.costs || !digest.costs->bytes) return std::nullopt;
        for (const auto& [key, centre] : digest.costs->centres) parts.push_back({key, centre.source, centre.bytes});
    }
    return parts;
}

std::vector<Contribution> matching(std::vector<Contribution> parts, const std::string& pattern) {
    std::erase_if(parts, [filter = Filter{{pattern}}](const Contribution& part) {
        return !filter.passes({part.key, part.source});
    });
    return parts;
}

double sum_of(const std::vector<Contribution>& parts) {
    return std::transform_reduce(parts.begin(), parts.end(), 0.0, std::plus{}, std::mem_fn(&Contribution::amount));
}

double joint_peak(const Heap& heap, const std::vector<Contribution>& parts) {
    std::vector<BandId> bands;
    for (BandId id = 0; id < heap.bands.size(); ++id) {
        if (std::ranges::binary_search(parts, heap.bands[id].name, {}, &Contribution::key)) bands.push_back(id);
    }
    return std::ranges::max(totals_of(heap, bands));
}

std::optional<Contribution> largest_of(const std::vector<Contribution>& parts) {
    return parts.empty() ? std::nullopt : std::optional(std::ranges::max(parts, {}, &Contribution::amount));
}

/// Nothing if no baseline measures such parts.
std::optional<RuleResult> rule_on_growth(RuleResult ruling, std::vector<Contribution> parts,
                                         const std::vector<Measurements>& baselines, const Measurements& now,
                                         double tolerance, double floor) {
    std::vector<double> sums;
    std::map<std::string, double> old;
    for (const Measurements& baseline : baselines) {
        const auto all = parts_of(baseline, ruling.rule);
        if (!all) continue;
        // Sources are not stored, so a part counts if it matches here or has the key of one that matches now.
        double sum = 0;
        for (const Contribution& part : *all) {
            if (!matches_pattern(ruling.pattern, part.key) &&
                !std::ranges::binary_search(parts, part.key, {}, &Contribution::key))
                continue;
            sum += part.amount;
            old[part.key] += part.amount;
        }
        sums.push_back(sum);
        const double omitted = ruling.rule == Rule::Band ? baseline.heap->omitted_below : baseline.costs->omitted_below;
        double unknown = 0;
        for (const Contribution& part : parts) unknown += old.contains(part.key) ? 0 : std::min(part.amount, omitted);
        if (ruling.rule == Rule::CostCentre)
            unknown += static_cast<double>(parts.size()) * (baseline.costs->rounding + now.costs->rounding);
        floor = std::max(floor, unknown + tolerance * sum);
    }
    if (sums.empty()) return std::nullopt;
    const auto count = static_cast<double>(sums.size());
    const Change change{.before = std::reduce(sums.begin(), sums.end()) / count,
                        .now = sum_of(parts),
                        .noise = std::ranges::max(sums) - std::ranges::min(sums)};
    for (Contribution& part : parts) part.amount -= old[part.key] / count;
    ruling.value = change.now;
    ruling.baseline = change.before;
    ruling.limit = change.before + margin_of(change, tolerance, floor);
    ruling.culprit = largest_of(parts);
    return ruling;
}

}  // namespace

void apply_pattern_rules(Trial& trial) {
    auto& [run, policy, baselines, result] = trial;
    for (const Rule rule : {Rule::Band, Rule::CostCentre}) {
        const bool of_bands = rule == Rule::Band;
        for (const auto& [pattern, budget] : of_bands ? policy.bands : policy.centres) {
            const auto all = parts_of(run.digest, rule);
            if (!all) {
                trial.cannot_tell(fmt::format("the budget for {} needs {}", pattern,
                                              of_bands ? "a heap profile with censuses" : "a .prof report"));
                continue;
            }
            const std::vector<Contribution> parts = matching(*all, pattern);
            if (parts.empty()) {
                result.warnings.push_back(
                    fmt::format("the budget's pattern {} matches no {}", pattern, of_bands ? "band" : "cost centre"));
                continue;
            }
            if (budget.most)
                trial.judge({.rule = rule,
                             .figure = of_bands ? Figure::Peak : Figure::Allocation,
                             .pattern = pattern,
                             .value = of_bands ? joint_peak(*run.heap, parts) : sum_of(parts),
                             .limit = budget.most,
                             .culprit = largest_of(parts)});
            if (!budget.growth) continue;
            if (auto ruling = rule_on_growth(
                    {.rule = rule, .figure = of_bands ? Figure::Mean : Figure::Allocation, .pattern = pattern}, parts,
                    baselines, run.digest, *budget.growth, policy.floor)) {
                trial.judge(std::move(*ruling));
            } else {
                trial.lacks_baseline_for(pattern);
            }
        }
    }
    for (const Acceptance& accepted : policy.accepted) {
        const auto matches_any = [&](Rule rule) {
            return !matching(parts_of(run.digest, rule).value_or(std::vector<Contribution>{}), accepted.pattern)
                        .empty();
        };
        if (!matches_any(Rule::Band) && !matches_any(Rule::CostCentre))
            result.warnings.push_back(
                fmt::format("the accepted pattern {} matches no band or cost centre", accepted.pattern));
    }
}

}  // namespace heapscope
