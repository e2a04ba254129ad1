#include "analysis/compare/rules.h"

namespace heapscope {
namespace {

Verdict verdict_for(Excess excess) {
    if (excess == Excess::None) return Verdict::Pass;
    return excess == Excess::Sure ? Verdict::Fail : Verdict::Inconclusive;
}

}  // namespace

void Gate::judge(RuleResult result, const Difference& difference, double margin) {
    result.value = difference.now;
    result.baseline = difference.before;
    result.limit = difference.before + margin;
    result.excess = excess_over(difference, margin);
    result.verdict = verdict_for(result.excess);
    comparison.results.push_back(std::move(result));
}

Match match_of(const Analysis& run, const Alignment& alignment, const std::string& pattern) {
    const Filter filter{{pattern}};
    Match match;
    if (const Heap* const heap = run.live_heap()) {
        for (const BandId id : heap->bands.ids()) {
            const Band& band = heap->bands[id];
            if (band.name.is_remainder()) continue;
            const std::string key = alignment.key_of(band.name).text();
            if (!passes(filter, band, key)) continue;
            match.bands.push_back(id);
            match.band_keys.insert(key);
        }
    }
    if (const auto& tree = run.profile().tree) {
        for (const CostCentre& centre : tree->centres) {
            if (!centre.is_remainder && passes(filter, centre)) match.centre_keys.insert(stable_key(centre));
        }
    }
    return match;
}

Acceptances::Acceptances(const Gate& gate) {
    for (const Acceptance& accepted : gate.policy.accepted)
        matches_.emplace_back(&accepted, match_of(gate.run, gate.alignment, accepted.pattern));
}

const Acceptance* Acceptances::of(const Contribution& growth) const {
    for (const auto& [accepted, match] : matches_) {
        const bool picked =
            match.band_keys.contains(growth.key.text()) || match.centre_keys.contains(growth.key.text());
        if (picked && growth.amount <= accepted->up_to.value_or(growth.amount)) return accepted;
    }
    return nullptr;
}

}  // namespace heapscope
