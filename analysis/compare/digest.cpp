#include "analysis/compare/digest.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "analysis/heap/figures.h"
#include "analysis/heap/grouping.h"
#include "analysis/runtime.h"
#include "analysis/stable_key.h"
#include "analysis/tree/costs.h"
#include "analysis/tree/overheads.h"

namespace heapscope {
namespace {

Seconds to_microseconds(Seconds time) { return std::round(time * 1e6) / 1e6; }

/// What sampling may have missed, judged from how the heap moves between censuses.
void add_noise(HeapMeasurements& digest, const Heap& heap, const HeapFigures& figures,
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
    digest.peak_noise = std::round(std::min(highest - total(peak), total(peak) / 2));

    double variance = 0;
    for (std::size_t i = 1; i + 1 < count; ++i)
        variance += std::pow(weights[i] * (total(i) - (total(i - 1) + total(i + 1)) / 2), 2) / 1.5;
    digest.mean_noise = std::round(std::sqrt(variance));

    const double near_peak = (figures.mean + total(peak)) / 2;
    digest.peak_censuses = 1;
    for (std::size_t i = peak; i > 0 && total(i - 1) >= near_peak; --i) ++digest.peak_censuses;
    for (std::size_t i = peak + 1; i < count && total(i) >= near_peak; ++i) ++digest.peak_censuses;
}

HeapMeasurements digest_heap(const Heap& heap, const LeakReport& leaks) {
    const HeapFigures figures = measure(heap);
    const std::vector<double> weights = census_weights(heap);
    HeapMeasurements digest{.breakdown = heap.breakdown,
                            .censuses = static_cast<double>(heap.censuses.size()),
                            .duration = to_microseconds(figures.duration)};
    if (heap.censuses.empty()) return digest;
    add_noise(digest, heap, figures, weights);

    std::vector<BandMeasurements> bands(heap.bands.size());
    double left = 1.0 / 3;
    for (std::size_t i = weights.size(); i-- > 0 && left > 0; left -= weights[i]) {
        for (const auto [band, bytes] : heap.censuses[i].sizes)
            bands[band].late_mean += 3 * std::min(weights[i], left) * static_cast<double>(bytes);
    }
    for (const Leak& leak : leaks.leaks) {
        for (const auto [band, growth] : leak.suspects) bands[band].leak = std::max(1.0, std::round(growth));
    }
    double late_mean = 0;
    for (BandId id = 0; id < bands.size(); ++id) {
        const BandFigures& own = figures.bands[id];
        const Band& band = heap.bands[id];
        late_mean += bands[id].late_mean;
        digest.whole.objects += static_cast<double>(band.objects.count);
        if (band.left_out == 0)
            digest.bands[band.name] = {static_cast<double>(own.peak),
                                       std::round(own.mean),
                                       std::round(bands[id].late_mean),
                                       static_cast<double>(own.at_heap_peak),
                                       static_cast<double>(band.objects.count),
                                       bands[id].leak,
                                       band.source};
    }
    digest.whole.at_heap_peak = digest.whole.peak = static_cast<double>(figures.peak);
    digest.whole.mean = std::round(figures.mean);
    digest.whole.late_mean = std::round(late_mean);
    return digest;
}

/// The heap is too large to copy, so its own times are changed and then put back.
HeapMeasurements digest_without_pauses(Heap& heap, const LeakReport& leaks) {
    std::vector<Seconds> times;
    Seconds worked = 0;
    for (Census& census : heap.censuses)
        times.push_back(std::exchange(census.time, worked = std::max(worked, census.time - census.paused)));
    HeapMeasurements digest = digest_heap(heap, leaks);
    for (std::size_t i = 0; i < times.size(); ++i) heap.censuses[i].time = times[i];
    return digest;
}

CostMeasurements digest_costs(const CallTree& tree, const Filter& filter) {
    CostMeasurements digest{.bytes = tree.has_allocation ? std::optional(std::round(tree.total.bytes)) : std::nullopt,
                            .time = to_microseconds(tree.total.ticks * tree.tick),
                            .rounding = tree.rounded ? std::round(0.001 * tree.total.bytes) : 0};
    std::vector<CentreCost> costs = centre_costs(tree);
    rank_costs(costs, tree, Metric::Allocation);
    for (const CentreCost& cost : costs) {
        const CostCentre& centre = tree.centres[cost.centre];
        if (!passes(filter, centre)) continue;
        CentreMeasurements& sum = digest.centres[stable_key(centre)];
        sum.bytes += std::round(cost.self.bytes);
        sum.time = to_microseconds(sum.time + cost.self.ticks * tree.tick);
        if (sum.source.empty() && centre.has_source()) sum.source = centre.source;
    }
    return digest;
}

RuntimeMeasurements digest_runtime(const Runtime& runtime) {
    const RuntimeTotals totals = measure(runtime, false).totals;
    const auto tidy = [](std::optional<Seconds> time) {
        return time ? std::optional(to_microseconds(*time)) : std::nullopt;
    };
    return {totals.allocated,        totals.max_live,        totals.memory_in_use,      totals.gc_count,
            tidy(totals.gc_elapsed), tidy(totals.max_pause), tidy(totals.total_elapsed)};
}

}  // namespace

ComparedRun prepare_run(Profile profile, const Filter& filter) {
    ComparedRun run{
        .digest = profile.digest.value_or(Measurements{
            .run = profile.run, .selection = profile.selection, .finished = profile.diagnostics.complete()}),
        .diagnostics = profile.diagnostics,
        .markers = std::move(profile.markers)};
    run.digest.file = profile.file;
    if (profile.runtime) run.digest.runtime = digest_runtime(*profile.runtime);
    if (profile.tree) {
        set_aside_overheads(*profile.tree);
        run.digest.costs = digest_costs(*profile.tree, filter);
        run.tree = std::move(profile.tree);
    }
    const bool censused = profile.heap.has_value();
    run.heap = take_heap_or_live_bytes(profile);
    if (!run.heap) return run;
    sum_by_stable_key(*run.heap);
    run.leaks = find_leaks(*run.heap);
    if (censused) {
        run.digest.heap = digest_without_pauses(*run.heap, run.leaks);
    } else if (!run.leaks.leaks.empty()) {
        run.digest.runtime->live_leak = std::round(run.leaks.leaks.front().growth);
    }
    return run;
}

void trim_digest(Measurements& digest) {
    if (auto& heap = digest.heap) {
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
    if (auto& costs = digest.costs) {
        costs->omitted_below = std::floor(costs->bytes.value_or(0) / 4000);
        std::erase_if(costs->centres, [&](const auto& entry) {
            return entry.second.bytes <= costs->omitted_below && entry.second.time <= costs->time / 1000;
        });
    }
}

}  // namespace heapscope
