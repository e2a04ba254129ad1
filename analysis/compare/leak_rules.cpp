#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/compare/rules.h"
#include "analysis/leaks/thresholds.h"

namespace heapscope {
namespace {

/// Growth that the baseline has too stays old until it is this many times as large, or more in a longer run.
constexpr double worsening = 2.5;

/// One band in the run and in a baseline, which has zeros if it lacks the band.
struct BandPair {
    BandMeasurements before;
    BandMeasurements now;
    double lengthening = 1;

    BandPair(const Name& key, const Measurements& baseline, const Measurements& run) {
        if (run.heap) {
            now = run.heap->bands.at(key.text());
            if (!baseline.heap) return;
            if (baseline.heap->bands.contains(key.text())) before = baseline.heap->bands.at(key.text());
            if (baseline.heap->duration > 0) lengthening = run.heap->duration / baseline.heap->duration;
        } else {
            now = *run.runtime->live;
            if (!baseline.runtime || !baseline.runtime->live) return;
            before = *baseline.runtime->live;
            if (const double elapsed = baseline.runtime->elapsed.value_or(0); elapsed > 0)
                lengthening = run.runtime->elapsed.value_or(0) / elapsed;
        }
        lengthening = std::max(1.0, lengthening);
    }

    /// How much of some growth may be new, for it to be old.
    [[nodiscard]] double new_share() const { return 1 - 1 / (worsening * lengthening); }

    /// Whether the baseline has this growth too. It need not have passed the test there.
    [[nodiscard]] bool had(LeakKind kind, double growth) const {
        const double swing = before.peak - before.mean;
        if (kind == LeakKind::BuildUp)
            return is_like(swing, now.peak - now.mean) && now.peak - before.peak <= new_share() * growth;
        // It may have climbed just as well in the baseline, whose last censuses then caught it being let go.
        const double early_mean = 3 * before.mean - before.middle_mean - before.late_mean;
        const bool was_let_go =
            is_like(before.middle_mean - early_mean, growth) && is_like(before.peak - before.late_mean, growth);
        const bool is_no_larger = std::max(now.peak - before.peak, now.mean - before.mean) <= growth / (2 * worsening);
        return (is_no_larger && was_let_go) ||
               (is_like(before.late_mean - before.middle_mean, now.late_mean - now.middle_mean) &&
                now.late_mean - before.late_mean <= new_share() * growth);
    }

private:
    /// Rises are noisier than sizes, so they get twice the room.
    [[nodiscard]] bool is_like(double old_rise, double rise) const {
        return old_rise > 0 && 2 * worsening * lengthening * old_rise >= rise;
    }
};

/// A build-up belongs to the whole heap. Which bands a census catches in it varies, so the baseline's may have had
/// others.
bool had_as_high_a_build_up(const Measurements& baseline, const Measurements& run, const Leak& build_up) {
    if (build_up.kind != LeakKind::BuildUp || !baseline.heap || !run.heap) return false;
    const BandMeasurements& before = baseline.heap->whole;
    const BandMeasurements& now = run.heap->whole;
    return std::max(now.peak - before.peak, now.mean - before.mean) <= build_up.growth / (2 * worsening) &&
           before.peak - before.mean >= (now.peak - now.mean) / 2;
}

/// Whether most of the baselines say so.
template <class Test>
bool most_baselines(const Gate& gate, Test test) {
    return 2 * std::ranges::count_if(gate.baselines, test) > std::ssize(gate.baselines);
}

Contribution contribution_of(const Suspect& suspect, const Gate& gate) {
    const Band& band = gate.run.live_heap()->bands[suspect.band];
    return {gate.alignment.key_of(band.name), band.source, suspect.growth};
}

/// Why this growth does not fail the run. Empty if it does.
std::string excuse_for(const Leak& leak, const Suspect& suspect, const Gate& gate, const Acceptances& acceptances) {
    const Contribution growth = contribution_of(suspect, gate);
    if (!gate.policy.leaks) return "the rules say not to fail on leaks";
    if (const Acceptance* const accepted = acceptances.of(growth)) return "accepted: " + accepted->reason;
    const bool is_old = most_baselines(gate, [&](const auto& baseline) {
        return had_as_high_a_build_up(*baseline, gate.now(), leak) ||
               BandPair(growth.key, *baseline, gate.now()).had(leak.kind, growth.amount);
    });
    return is_old ? "the baseline has it too" : "";
}

RuleResult result_of(const Leak& leak, Verdict verdict, std::string reason, const Gate& gate) {
    const Suspect& first = leak.suspects.front();
    const Band& band = gate.run.live_heap()->bands[first.band];
    return {.rule = Rule::Leak,
            .verdict = verdict,
            .leak = leak,
            .culprit = Contribution{stable_key(band.name), band.source, first.growth},
            .reason = std::move(reason)};
}

Leak part_of(Leak leak, std::vector<Suspect> suspects) {
    if (suspects.size() < leak.suspects.size()) {
        leak.growth = 0;
        for (const Suspect& suspect : suspects) leak.growth += suspect.growth;
    }
    leak.suspects = std::move(suspects);
    return leak;
}

/// Each band is judged alone, so that a new leak cannot hide in step with an old one.
void judge_leak(Gate& gate, const Leak& leak, const Acceptances& acceptances) {
    std::vector<Suspect> fresh;
    std::vector<Suspect> excused;
    std::string reason;
    for (const Suspect& suspect : leak.suspects) {
        std::string excuse = excuse_for(leak, suspect, gate, acceptances);
        (excuse.empty() ? fresh : excused).push_back(suspect);
        if (reason.empty()) reason = std::move(excuse);
    }
    LeakVerdict& leaks = gate.comparison.leaks;
    if (!fresh.empty()) leaks.failing.push_back(result_of(part_of(leak, fresh), Verdict::Fail, "", gate));
    if (!excused.empty()) leaks.observed.push_back(result_of(part_of(leak, excused), Verdict::Pass, reason, gate));
}

/// Which small bands pass the test beside a large leak varies from run to run. So where nearly all growth is excused,
/// the rest must matter by itself and be sure.
void excuse_the_fringe(Gate& gate) {
    LeakVerdict& leaks = gate.comparison.leaks;
    double sure = 0;
    for (const RuleResult& result : leaks.failing) {
        for (const Suspect& suspect : result.leak->suspects)
            sure += suspect.confidence == Confidence::High ? suspect.growth : 0;
    }
    if (sure >= gate.run.leaks().least_growth ||
        threshold::dwarfing * growth_of(leaks.failing) >= growth_of(leaks.observed))
        return;
    for (const RuleResult& result : std::exchange(leaks.failing, {}))
        leaks.observed.push_back(
            result_of(*result.leak, Verdict::Pass, "it is a small part of growth that the rules let pass", gate));
}

/// An observation fails only if the baselines never held most of it.
RuleResult judge_observation(const Gate& gate, const Leak& observation, const Acceptances& acceptances) {
    const bool is_old = most_baselines(gate, [&](const auto& baseline) {
        const bool has_sizes =
            gate.now().heap ? baseline->heap.has_value() : baseline->runtime && baseline->runtime->live;
        double lacked = 0;
        double allowed = 0;
        for (const Suspect& suspect : observation.suspects) {
            const Contribution growth = contribution_of(suspect, gate);
            const BandPair band(growth.key, *baseline, gate.now());
            const bool may_be_there = band.before.peak == 0 && baseline->heap && baseline->heap->may_omit(band.now);
            if (acceptances.of(growth) == nullptr && !may_be_there)
                lacked += std::min(band.now.peak - band.before.peak, growth.amount);
            allowed += band.new_share() * growth.amount;
        }
        return !has_sizes || lacked <= std::max(allowed, gate.policy.floor);
    });
    if (is_old || gate.baselines.empty() || !gate.policy.leaks) return result_of(observation, Verdict::Pass, "", gate);
    return result_of(observation, Verdict::Fail, "the baseline lacks it", gate);
}

const Acceptance* acceptance_of(const ResourceLeak& leak, const Policy& policy) {
    for (const Acceptance& acceptance : policy.accepted) {
        const bool is_within = leak.resource == Resource::Threads || leak.growth <= acceptance.up_to.value_or(HUGE_VAL);
        if (is_within && matches_pattern(acceptance.pattern, leak.name)) return &acceptance;
    }
    return nullptr;
}

/// Why this does not fail the run. Empty if it does.
std::string excuse_for(const ResourceLeak& leak, const Gate& gate) {
    if (!gate.policy.leaks) return "the rules say not to fail on leaks";
    if (const Acceptance* const acceptance = acceptance_of(leak, gate.policy)) return "accepted: " + acceptance->reason;
    const auto growth =
        leak.resource == Resource::Threads ? &Measurements::thread_growth : &Measurements::outside_growth;
    if (most_baselines(gate, [&](const auto& baseline) { return !((*baseline).*growth); }))
        return "the baseline does not measure this; save it again";
    const bool is_old = most_baselines(gate, [&](const auto& baseline) {
        return worsening * ((*baseline).*growth).value_or(0) >= gate.now().*growth;
    });
    return is_old ? "the baseline has it too" : "";
}

/// Threads that never finish are one cause with the growth of their stacks, so they go into that finding.
void judge_resources(Gate& gate) {
    LeakVerdict& leaks = gate.comparison.leaks;
    const auto is_of_stacks = [&](const RuleResult& result) {
        return !result.resource && std::ranges::any_of(result.leak->suspects, [&](const Suspect& suspect) {
            return gate.run.live_heap()->bands[suspect.band].name.text() == "TSO";
        });
    };
    for (const ResourceLeak& leak : find_resource_leaks(gate.run.profile())) {
        if (!gate.run.selection().filter.passes({leak.name})) continue;
        std::string excuse = excuse_for(leak, gate);
        // Accepting the threads accepts their stacks.
        if (const auto stacks = std::ranges::find_if(leaks.failing, is_of_stacks);
            leak.resource == Resource::Threads && acceptance_of(leak, gate.policy) != nullptr &&
            stacks != leaks.failing.end()) {
            leaks.observed.insert(leaks.observed.begin(), result_of(*stacks->leak, Verdict::Pass, excuse, gate));
            leaks.failing.erase(stacks);
        }
        auto& alike = excuse.empty() ? leaks.failing : leaks.observed;
        if (const auto stacks = std::ranges::find_if(alike, is_of_stacks);
            leak.resource == Resource::Threads && stacks != alike.end()) {
            stacks->resource = leak;
            continue;
        }
        // Accepting the stacks accepts their threads.
        if (const auto stacks = std::ranges::find_if(leaks.observed, is_of_stacks);
            leak.resource == Resource::Threads && excuse.empty() && stacks != leaks.observed.end())
            excuse = stacks->reason;
        leaks.resources.push_back({.rule = Rule::Leak,
                                   .verdict = excuse.empty() ? Verdict::Fail : Verdict::Pass,
                                   .resource = leak,
                                   .culprit = Contribution{leak.name},
                                   .reason = std::move(excuse)});
    }
}

}  // namespace

void apply_leak_rules(Gate& gate) {
    const LeakReport& report = gate.run.leaks();
    LeakVerdict& leaks = gate.comparison.leaks;
    const Acceptances acceptances(gate);
    for (const Leak& leak : report.leaks) judge_leak(gate, leak, acceptances);
    excuse_the_fringe(gate);
    for (const Leak& observation : report.observations) {
        RuleResult result = judge_observation(gate, observation, acceptances);
        (result.verdict == Verdict::Fail ? leaks.failing : leaks.observed).push_back(std::move(result));
    }
    judge_resources(gate);
    if (!leaks.failing.empty() || std::ranges::count(leaks.resources, Verdict::Fail, &RuleResult::verdict) > 0) {
        leaks.verdict = Verdict::Fail;
    } else if (report.can_tell && leaks.doubt.empty()) {
        leaks.verdict = Verdict::Pass;
    }

    if (!gate.policy.leaks) return;
    std::vector<RuleResult>& results = gate.comparison.results;
    results.insert(results.end(), leaks.failing.begin(), leaks.failing.end());
    results.insert(results.end(), leaks.resources.begin(), leaks.resources.end());
    if (report.can_tell) results.insert(results.end(), leaks.observed.begin(), leaks.observed.end());
    if (report.can_tell && leaks.failing.empty() && leaks.observed.empty() && leaks.resources.empty())
        results.push_back({.rule = Rule::Leak});
    if (!report.can_tell && gate.comparison.has_limits && gate.run.profile().heap &&
        gate.run.profile().heap->censuses.size() > 1)
        gate.warn("there is too little to look for leaks in; heapscope leaks says why");
}

}  // namespace heapscope
