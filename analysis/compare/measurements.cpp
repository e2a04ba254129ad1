#include "analysis/compare/measurements.h"

#include <cmath>

#include "analysis/analysis.h"
#include "analysis/heap/grouping.h"
#include "analysis/stable_key.h"
#include "analysis/tree/costs.h"

namespace heapscope {
namespace {

Seconds to_microseconds(Seconds time) { return std::round(time * 1e6) / 1e6; }

/// What sampling may have missed, judged from how the heap moves between censuses.
void add_noise(HeapMeasurements& measured, const Heap& heap, const HeapFigures& figures,
               const std::vector<double>& weights) {
    const auto total = [&](std::size_t i) { return static_cast<double>(heap.censuses[i].total); };
    const std::size_t count = heap.censuses.size();
    const std::size_t peak = figures.peak_census;
    if (count < 2 || heap.clock == Clock::Sequence) return;
    // After any census it may have gone on rising for one more interval, unless the next shows that it stayed.
    // The tallest tooth need not be the one that was caught highest.
    double highest = total(peak);
    for (std::size_t i = 0; i < count; ++i) {
        const double rise = total(i) - total(i > 0 ? i - 1 : 1);
        highest = std::max(highest, total(i) + (i + 1 < count ? std::min(rise, total(i) - total(i + 1)) : rise));
    }
    measured.peak_noise = std::round(std::min(highest - total(peak), total(peak) / 2));

    double variance = 0;
    for (std::size_t i = 1; i + 1 < count; ++i)
        variance += std::pow(weights[i] * (total(i) - (total(i - 1) + total(i + 1)) / 2), 2) / 1.5;
    measured.mean_noise = std::round(std::sqrt(variance));

    const double near_peak = (figures.mean + total(peak)) / 2;
    measured.peak_censuses = 1;
    for (std::size_t i = peak; i > 0 && total(i - 1) >= near_peak; --i) ++measured.peak_censuses;
    for (std::size_t i = peak + 1; i < count && total(i) >= near_peak; ++i) ++measured.peak_censuses;
}

HeapMeasurements measure_heap(const Analysis& run) {
    const Heap& heap = *run.live_heap();
    const HeapFigures& whole = run.heap_figures();
    HeapMeasurements measured{.breakdown = heap.breakdown, .censuses = static_cast<double>(heap.censuses.size())};
    if (heap.censuses.empty()) return measured;
    measured.duration = to_microseconds(heap.censuses.back().running_time() - heap.censuses.front().running_time());
    measured.whole = {.peak = static_cast<double>(whole.peak),
                      .mean = std::round(whole.mean),
                      .at_heap_peak = static_cast<double>(whole.peak)};
    measured.live_peak = run.live_peak();
    if (!run.uncounted().empty()) measured.live_mean = std::round(run.live_figures().mean);
    add_noise(measured, *run.profile().heap, whole, census_weights(heap));

    const BandMapping keys = map_by_name(heap.bands, [](const Name& name) { return stable_key(name); });
    const HeapFigures figures = keys.bands.size() == heap.bands.size() ? run.live_figures() : measure(heap, keys);
    std::vector<double> growth(keys.bands.size());
    for (const Leak& leak : run.leaks().leaks) {
        for (const Suspect& suspect : leak.suspects)
            growth[keys.new_ids[suspect.band]] += std::max(1.0, std::round(suspect.growth));
    }
    for (const BandId id : keys.bands.ids()) {
        const BandFigures& own = figures.bands[id];
        const Band& band = keys.bands[id];
        const auto objects = static_cast<double>(band.objects.count);
        measured.whole.late_mean += own.late_mean;
        measured.whole.objects += objects;
        if (band.name.is_remainder()) continue;
        measured.bands[band.name.text()] = {static_cast<double>(own.peak),
                                            std::round(own.mean),
                                            std::round(own.late_mean),
                                            static_cast<double>(own.at_heap_peak),
                                            objects,
                                            growth[id],
                                            band.name,
                                            band.source};
    }
    measured.whole.late_mean = std::round(measured.whole.late_mean);
    return measured;
}

CostMeasurements measure_costs(const CallTree& tree, const Filter& filter) {
    CostMeasurements measured{.bytes = tree.has_allocation ? std::optional(std::round(tree.total.bytes)) : std::nullopt,
                              .time = to_microseconds(tree.total.ticks * tree.tick),
                              .rounding = tree.rounded ? std::round(0.001 * tree.total.bytes) : 0};
    std::vector<CentreCost> costs = centre_costs(tree);
    rank_costs(costs, tree, Metric::Allocation);
    for (const CentreCost& cost : costs) {
        const CostCentre& centre = tree.centres[cost.centre];
        if (!passes(filter, centre)) continue;
        const Name key = stable_key(centre);
        CentreMeasurements& sum = measured.centres[key.text()];
        sum.name = key;
        sum.bytes += std::round(cost.self.bytes);
        sum.time = to_microseconds(sum.time + cost.self.ticks * tree.tick);
        if (!sum.source.known() && centre.source.known()) sum.source = centre.source;
    }
    return measured;
}

RuntimeMeasurements measure_runtime(const RuntimeTotals& totals) {
    const auto tidy = [](std::optional<Seconds> time) {
        return time ? std::optional(to_microseconds(*time)) : std::nullopt;
    };
    return {totals.allocated,        totals.max_live,        totals.memory_in_use,      totals.gc_count,
            tidy(totals.gc_elapsed), tidy(totals.max_pause), tidy(totals.total_elapsed)};
}

}  // namespace

Measurements measurements_of(const Analysis& run) {
    const Profile& profile = run.profile();
    Measurements measured{profile.file, profile.run, run.selection().spelling(), profile.diagnostics.complete()};
    if (profile.heap) measured.heap = measure_heap(run);
    if (profile.tree) measured.costs = measure_costs(*profile.tree, run.selection().filter);
    if (profile.runtime) measured.runtime = measure_runtime(run.runtime_figures().totals);
    if (!profile.heap && !run.leaks().leaks.empty())
        measured.runtime->live_leak = std::round(run.leaks().leaks.front().growth);
    return measured;
}

Measurements trimmed(const Measurements& measurements) {
    Measurements kept = measurements;
    if (auto& heap = kept.heap) {
        constexpr std::size_t most_spikes = 200;  // bands that matter only by their peak
        std::vector<double> peaks{heap->whole.peak / 200};
        for (const auto& [key, band] : heap->bands) peaks.push_back(band.peak);
        keep_top(peaks, most_spikes, std::greater{});
        const double least_peak = std::max(
            heap->whole.peak / 200, peaks.size() == most_spikes && heap->omitted_below == 0 ? peaks.back() + 1 : 0);
        heap->omitted_below = std::floor(heap->whole.mean / 4000);
        std::erase_if(heap->bands, [&](const auto& entry) {
            const BandMeasurements& band = entry.second;
            return band.leak == 0 && band.mean < heap->omitted_below && band.peak < least_peak;
        });
    }
    if (auto& costs = kept.costs) {
        costs->omitted_below = std::floor(costs->bytes.value_or(0) / 4000);
        std::erase_if(costs->centres, [&](const auto& entry) { return costs->may_omit(entry.second); });
    }
    return kept;
}

}  // namespace heapscope
