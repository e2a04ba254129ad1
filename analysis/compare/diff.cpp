#include "analysis/compare/diff.h"

#include <cmath>

#include "analysis/compare/renames.h"

namespace heapscope {
namespace {

void add_to(BandMeasurements& sum, const BandMeasurements& band) {
    sum.mean += band.mean;
    sum.objects += band.objects;
}

void add_to(CentreMeasurements& sum, const CentreMeasurements& centre) {
    sum.bytes += centre.bytes;
    sum.time += centre.time;
}

/// `weight(old, new)` says how large a change is. A stored baseline leaves small entries out, so one that only the
/// other run has is a change only if the first would have listed it.
template <class Part, class Entry, class Weight>
EntryChanges<Entry> changed_entries(const Part& before, const Part& now, std::map<std::string, Entry> Part::* entries,
                                    std::size_t top, Weight weight) {
    struct Ranked {
        double size;
        const Entry* before;
        const Entry* now;
        Presence presence;
    };
    const Entry none{};
    std::vector<Ranked> ranking;
    for_each_pair(before.*entries, now.*entries, [&](const std::string& /*key*/, const Entry* a, const Entry* b) {
        Ranked ranked{0, a, b, a != nullptr && a->former ? Presence::Renamed : Presence::Both};
        if (a == nullptr) ranked = {0, &none, b, Presence::New};
        if (b == nullptr) ranked = {0, a, &none, Presence::Gone};
        if ((a == nullptr && before.may_omit(*b)) || (b == nullptr && now.may_omit(*a))) return;
        ranked.size = weight(*ranked.before, *ranked.now);
        if (ranked.size > 0) ranking.push_back(ranked);
    });
    std::ranges::stable_sort(ranking, std::greater{}, &Ranked::size);

    EntryChanges<Entry> changes;
    for (const Ranked& ranked : ranking) {
        if (top == 0 || changes.rows.size() < top) {
            changes.rows.push_back({*ranked.before, *ranked.now, ranked.presence});
            continue;
        }
        ++changes.rest_count;
        add_to(changes.rest.before, *ranked.before);
        add_to(changes.rest.now, *ranked.now);
    }
    return changes;
}

EntryChanges<CentreMeasurements> changed_centres(const CostMeasurements& before, const CostMeasurements& now,
                                                 std::size_t top, std::optional<Metric> metric) {
    const bool counted = before.bytes && now.bytes;
    const double bytes = std::max({before.bytes.value_or(0), now.bytes.value_or(0), 1.0});
    const double time = std::max({before.time, now.time, 1e-9});
    // Allocation repeats from run to run and time does not, so time has the smaller say unless it is asked for.
    const double say_of_time = metric == Metric::Time ? 1e6 : 0.1;
    return changed_entries(before, now, &CostMeasurements::centres, top,
                           [&](const CentreMeasurements& a, const CentreMeasurements& b) {
                               const double change = std::abs(b.bytes - a.bytes);
                               return (counted && change > before.rounding + now.rounding ? change / bytes : 0) +
                                      say_of_time * std::abs(b.time - a.time) / time;
                           });
}

void add_totals(Diff& diff, std::optional<Metric> metric) {
    const Measurements& before = *diff.before;
    const Measurements& now = *diff.now;
    for (const Figure figure : {Figure::Peak, Figure::Mean, Figure::LivePeak, Figure::LiveMean, Figure::Allocation,
                                Figure::Residency, Figure::Memory, Figure::Time}) {
        if (!says_more(figure, before) && !says_more(figure, now)) continue;
        auto change = change_of(figure, {diff.before}, {diff.now});
        if (!change || (figure == Figure::Mean && before.heap->censuses == 1 && now.heap->censuses == 1)) continue;
        const auto tolerance = usual_tolerance(figure);
        if (tolerance && is_notable(*change, *tolerance, Policy{}.floor)) diff.notable.push_back(*change);
        if ((metric == Metric::Time && figure == Figure::Time) ||
            (metric == Metric::Allocation && figure == Figure::Allocation))
            diff.asked = change;
        diff.totals.push_back(std::move(*change));
    }
}

}  // namespace

Diff diff_runs(const Baseline& before, const Baseline& now, std::size_t top, std::optional<Metric> metric) {
    Diff diff{.alignment = Alignment(*now.measurements, {&before, 1}), .diagnostics = before.diagnostics};
    diff.now = diff.alignment.apply(now.measurements);
    diff.before = follow_renames(diff.alignment.apply(before.measurements), *diff.now);
    diff.diagnostics.append(now.diagnostics);
    diff.diagnostics.append({.warnings = diff.alignment.warnings()});
    add_totals(diff, metric);

    if (figure_of(*diff.before, Figure::Peak) && figure_of(*diff.now, Figure::Peak)) {
        diff.bands = changed_entries(*diff.before->heap, *diff.now->heap, &HeapMeasurements::bands, top,
                                     [](const BandMeasurements& a, const BandMeasurements& b) {
                                         return std::abs(b.mean - a.mean) + std::abs(b.peak - a.peak) / 2 +
                                                std::abs(b.objects - a.objects);
                                     });
    }
    if (diff.before->costs && diff.now->costs)
        diff.centres = changed_centres(*diff.before->costs, *diff.now->costs, top, metric);
    return diff;
}

}  // namespace heapscope
