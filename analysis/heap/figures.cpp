#include "analysis/heap/figures.h"

#include <cmath>
#include <functional>

namespace heapscope {
namespace {

template <class TimeOf>
std::vector<double> trapezoid_weights(const std::vector<Census>& censuses, TimeOf time_of) {
    const auto time = [&](std::size_t i) { return std::invoke(time_of, censuses[i]); };
    std::vector<double> weights(censuses.size());
    for (std::size_t i = 0; i < censuses.size(); ++i) {
        const Seconds duration = time(censuses.size() - 1) - time(0);
        const Seconds around = time(std::min(i + 1, censuses.size() - 1)) - time(i == 0 ? 0 : i - 1);
        weights[i] = duration > 0 ? around / 2 / duration : 1.0 / static_cast<double>(censuses.size());
    }
    return weights;
}

/// `sizes_of(census)` gives its sizes by the bands that are wanted.
template <class SizesOf>
HeapFigures measure_bands(const Heap& heap, std::size_t band_count, SizesOf sizes_of) {
    HeapFigures figures{.bands = std::vector<BandFigures>(band_count)};
    const auto& censuses = heap.censuses;
    if (censuses.empty()) return figures;

    const std::vector<double> weights = census_weights(heap);
    const std::vector<double> widths = trapezoid_weights(censuses, &Census::time);
    figures.duration = censuses.back().time - censuses.front().time;
    const Seconds running = censuses.back().running_time() - censuses.front().running_time();
    Seconds middle = 0;
    for (std::size_t i = 0; i < censuses.size(); ++i) middle += weights[i] * censuses[i].running_time();
    double time_variance = 0;
    double passed = 0;
    for (std::size_t i = 0; i < censuses.size(); ++i) {
        const Census& census = censuses[i];
        const double weight = weights[i];
        passed += weight;
        const double late_weight = 3 * std::clamp(passed - 2.0 / 3, 0.0, weight);
        const double middle_weight = 3 * std::clamp(passed - 1.0 / 3, 0.0, weight) - late_weight;
        const Seconds width = widths[i] * figures.duration;
        const Seconds offset = census.running_time() - middle;
        time_variance += weight * offset * offset;
        figures.mean += weight * static_cast<double>(census.total);
        figures.byte_seconds += width * static_cast<double>(census.total);
        if (census.total > figures.peak) {
            figures.peak = census.total;
            figures.peak_census = i;
        }
        for (const BandSize& size : sizes_of(census)) {
            BandFigures& band = figures.bands[size.band];
            const auto bytes = static_cast<double>(size.bytes);
            band.peak = std::max(band.peak, Bytes{size.bytes});
            band.byte_seconds += width * bytes;
            band.mean += weight * bytes;
            band.middle_mean += middle_weight * bytes;
            band.late_mean += late_weight * bytes;
            band.deviation += weight * bytes * bytes;  // the mean square, until the loop below
            band.fitted_growth += weight * offset * bytes;
        }
    }

    figures.peak_time = censuses[figures.peak_census].time;
    for (const auto [band, bytes] : sizes_of(censuses[figures.peak_census])) figures.bands[band].at_heap_peak = bytes;
    for (const auto [band, bytes] : sizes_of(censuses.back())) figures.bands[band].last = bytes;
    for (BandFigures& band : figures.bands) {
        band.fitted_growth = time_variance > 0 ? band.fitted_growth / time_variance * running : 0;
        band.deviation = std::sqrt(std::max(0.0, band.deviation - band.mean * band.mean));
    }
    return figures;
}

}  // namespace

std::vector<double> census_weights(const Heap& heap) {
    if (!heap.is_by_allocation) return trapezoid_weights(heap.censuses, &Census::running_time);
    return trapezoid_weights(heap.censuses,
                             [&](const Census& census) { return static_cast<double>(&census - heap.censuses.data()); });
}

HeapFigures measure(const Heap& heap) { return measure_bands(heap, heap.bands.size(), std::mem_fn(&Census::sizes)); }

HeapFigures measure(const Heap& heap, const BandMapping& mapping) {
    CensusBuilder builder;
    return measure_bands(heap, mapping.bands.size(),
                         [&](const Census& census) { return builder.merged(census, mapping.new_ids).sizes; });
}

double unnamed_share(const Heap& heap, const HeapFigures& figures) {
    double unnamed = 0;
    for (const BandId id : heap.bands.ids()) unnamed += heap.bands[id].name.is_unnamed() ? figures.bands[id].mean : 0;
    return figures.mean > 0 ? unnamed / figures.mean : 0;
}

}  // namespace heapscope
