#include "analysis/compare/failure_groups.h"

#include <algorithm>
#include <ranges>

#include "analysis/stable_key.h"

namespace heapscope {
namespace {

/// The stable keys of the bands or cost centres that a result blames, the leading one first.
std::vector<std::string> blamed_by(const RuleResult& result, const Analysis& run) {
    std::vector<std::string> keys;
    if (result.culprit) keys.push_back(result.culprit->key.text());
    if (!result.leak) return keys;
    for (const Suspect& suspect : result.leak->suspects)
        keys.push_back(stable_key(run.live_heap()->bands[suspect.band].name).text());
    return keys;
}

const Holder* holder_behind(const RuleResult& result, const Analysis& run) {
    constexpr double most_of_it = 0.5;
    std::vector<const Holder*> holders;
    if (result.leak) {
        holders = run.holders_of_leak(*result.leak);
    } else if (result.culprit && !result.resource) {
        holders = run.holders_of_key(result.culprit->key, most_of_it);
    }
    return holders.empty() ? nullptr : holders.front();
}

/// Without the threads and code that lead to it, which differ between workloads.
std::vector<std::string> data_steps(const Holder& holder) {
    std::vector<std::string> names;
    for (const Step& step : holder.path) {
        if (step.role != Role::Thread && !is_code(step.role))
            names.push_back(step.name + std::to_string(step.field.value_or(0)));
    }
    return names;
}

bool is_same(const FailureGroup& known, const FailureGroup& other) {
    if (known.result->verdict != other.result->verdict) return false;
    const bool is_same_run = known.scenario == other.scenario;
    if (other.result->rule == Rule::Data) return known.result->reason == other.result->reason;
    // Data takes up to three times its size in memory. Any more has another cause.
    if (other.result->figure == Figure::Memory &&
        other.result->value > other.result->limit.value_or(0) +
                                  3 * known.result->culprit.value_or(Contribution{}).amount +
                                  3 * growth_of({known.result, 1}))
        return false;
    // These totals name nothing, and rise with whatever else grows in their run.
    if (!other.result->culprit)
        return is_same_run && known.result->culprit &&
               (other.result->figure == Figure::Allocation || other.result->figure == Figure::Residency);
    const bool is_blamed = std::ranges::count(blamed_by(*known.result, known.scenario->runs.front()),
                                              other.result->culprit->key.text()) > 0;
    if (known.holder == nullptr || other.holder == nullptr || (is_same_run && !other.result->leak && is_blamed))
        return is_blamed;
    // One holder's data is one cause, whichever of its bands leads. The same band in two holders is two.
    return data_steps(*known.holder) == data_steps(*other.holder) && (is_blamed || is_same_run);
}

}  // namespace

SourceSpan FailureGroup::source() const {
    if (result->culprit && result->culprit->source.known()) return result->culprit->source;
    if (holder == nullptr) return {};
    for (const Step& step : holder->path | std::views::reverse) {
        if (step.source.known()) return step.source;
    }
    return {};
}

std::vector<FailureGroup> group_failures(const JudgedSuite& suite) {
    std::vector<FailureGroup> all;
    for (const JudgedScenario& scenario : suite.scenarios) {
        for (const RuleResult& result : scenario.comparison.results) {
            if (result.verdict != Verdict::Pass)
                all.push_back({&scenario, &result, holder_behind(result, scenario.runs.front())});
        }
    }
    std::ranges::stable_sort(all, std::greater{}, [](const FailureGroup& each) {
        return std::tuple(
            each.result->verdict,
            each.result->rule == Rule::Leak && (!each.result->leak || each.result->leak->doubt == Doubt::None),
            each.result->culprit.has_value());
    });
    std::vector<FailureGroup> culprits;
    for (FailureGroup& each : all) {
        const auto known =
            std::ranges::find_if(culprits, [&](const FailureGroup& culprit) { return is_same(culprit, each); });
        if (known == culprits.end()) {
            culprits.push_back(std::move(each));
        } else {
            if (known->holder == nullptr) known->holder = each.holder;
            known->others.emplace_back(each.scenario, each.result);
        }
    }
    return culprits;
}

}  // namespace heapscope
