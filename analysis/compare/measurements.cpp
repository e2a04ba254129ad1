#include "analysis/compare/measurements.h"

#include <cmath>

#include "analysis/analysis.h"
#include "analysis/heap/grouping.h"
#include "analysis/runtime/resources.h"
#include "analysis/stable_key.h"
#include "analysis/tree/costs.h"

namespace heapscope {
namespace {

Seconds to_microseconds(Seconds time) { return std::round(time * 1e6) / 1e6; }

/// From how far each census lies off the line between its neighbours, which leaves the heap's slow course out.
double standard_error_of_mean(const Heap& heap) {
    if (heap.clock == Clock::Sequence) return 0;
    const auto total = [&](std::size_t i) { return static_cast<double>(heap.censuses[i].total); };
    const std::vector<double> weights = census_weights(heap);
    double variance = 0;
    for (std::size_t i = 1; i + 1 < heap.censuses.size(); ++i)
        variance += std::pow(weights[i] * (total(i) - (total(i - 1) + total(i + 1)) / 2), 2) / 1.5;
    return std::round(std::sqrt(variance));
}

BandMeasurements measure_band(const BandFigures& figures) {
    return {static_cast<double>(figures.peak), std::round(figures.mean), std::round(figures.middle_mean),
            std::round(figures.late_mean), static_cast<double>(figures.at_heap_peak)};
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
    measured.mean_error = standard_error_of_mean(*run.profile().heap);
    for (const Census& census : run.profile().heap->censuses)
        measured.totals.push_back(static_cast<double>(census.total));
    std::ranges::sort(measured.totals, std::greater{});

    const BandMapping keys = map_by_name(heap.bands, [](const Name& name) { return stable_key(name); });
    const HeapFigures figures = keys.bands.size() == heap.bands.size() ? run.live_figures() : measure(heap, keys);
    for (const BandId id : keys.bands.ids()) {
        const Band& band = keys.bands[id];
        BandMeasurements own = measure_band(figures.bands[id]);
        own.objects = static_cast<double>(band.objects.count);
        own.name = band.name;
        own.source = band.source;
        measured.whole.objects += own.objects;
        if (band.name.as<Name::Uncounted>() == nullptr) {
            measured.whole.middle_mean += own.middle_mean;
            measured.whole.late_mean += own.late_mean;
        }
        if (!band.name.is_remainder()) measured.bands[band.name.text()] = std::move(own);
    }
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
    Measurements measured{profile.file, profile.run, run.selection().spelling(), profile.diagnostics.complete(),
                          profile.run.arguments_digest()};
    measured.thread_growth = late_growth_of(Resource::Threads, profile);
    measured.outside_growth = late_growth_of(Resource::OutsideMemory, profile);
    if (profile.heap) measured.heap = measure_heap(run);
    if (profile.tree) measured.costs = measure_costs(*profile.tree, run.selection().filter);
    if (profile.runtime) measured.runtime = measure_runtime(run.runtime_figures().totals);
    if (!profile.heap && run.live_heap() != nullptr)
        measured.runtime->live = measure_band(run.live_figures().bands.front());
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
        heap->totals.clear();
        heap->omitted_below = std::floor(heap->whole.mean / 4000);
        std::erase_if(heap->bands, [&](const auto& entry) {
            const BandMeasurements& band = entry.second;
            return band.mean < heap->omitted_below && band.peak < least_peak;
        });
    }
    if (auto& costs = kept.costs) {
        costs->omitted_below = std::floor(costs->bytes.value_or(0) / 4000);
        std::erase_if(costs->centres, [&](const auto& entry) { return costs->may_omit(entry.second); });
    }
    return kept;
}

}  // namespace heapscope
