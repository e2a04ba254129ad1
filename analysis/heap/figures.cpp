#include "analysis/heap/figures.h"

#include <cmath>

namespace heapscope {

std::vector<double> census_weights(const Heap& heap) {
    const auto& censuses = heap.censuses;
    std::vector<double> weights(censuses.size());
    for (std::size_t i = 0; i < censuses.size(); ++i) {
        const Seconds duration = censuses.back().time - censuses.front().time;
        const Seconds around = censuses[std::min(i + 1, censuses.size() - 1)].time - censuses[i == 0 ? 0 : i - 1].time;
        weights[i] = duration > 0 ? around / 2 / duration : 1.0 / static_cast<double>(censuses.size());
    }
    return weights;
}

HeapFigures measure(const Heap& heap) {
    HeapFigures figures{.bands = std::vector<BandFigures>(heap.bands.size())};
    if (heap.censuses.empty()) return figures;

    const std::vector<double> weights = census_weights(heap);
    figures.duration = heap.censuses.back().time - heap.censuses.front().time;
    const Seconds middle = heap.censuses.front().time + figures.duration / 2;  // the weighted mean of the times
    double time_variance = 0;
    for (std::size_t i = 0; i < heap.censuses.size(); ++i) {
        const Census& census = heap.censuses[i];
        const double weight = weights[i];
        const Seconds offset = census.time - middle;
        time_variance += weight * offset * offset;
        figures.mean += weight * static_cast<double>(census.total);
        if (census.total > figures.peak) {
            figures.peak = census.total;
            figures.peak_census = i;
        }
        for (const BandSize& size : census.sizes) {
            BandFigures& band = figures.bands[size.band];
            const Bytes bytes = size.bytes;
            const double weighted = weight * static_cast<double>(bytes);
            band.peak = std::max(band.peak, bytes);
            band.mean += weighted;
            band.fitted_growth += weighted * offset;
            band.deviation += weighted * static_cast<double>(bytes);  // the mean square, until the loop below
        }
    }

    figures.peak_time = heap.censuses[figures.peak_census].time;
    figures.byte_seconds = figures.mean * figures.duration;
    for (const auto [band, bytes] : heap.censuses[figures.peak_census].sizes) figures.bands[band].at_heap_peak = bytes;
    for (const auto [band, bytes] : heap.censuses.back().sizes) figures.bands[band].last = bytes;
    for (BandFigures& band : figures.bands) {
        band.fitted_growth = time_variance > 0 ? band.fitted_growth / time_variance * figures.duration : 0;
        band.byte_seconds = band.mean * figures.duration;
        band.deviation = std::sqrt(std::max(0.0, band.deviation - band.mean * band.mean));
    }
    return figures;
}

double unnamed_share(const Heap& heap) {
    if (heap.breakdown != Breakdown::InfoTable) return 0;
    const HeapFigures figures = measure(heap);
    double unnamed = 0;
    for (BandId id = 0; id < heap.bands.size(); ++id) {
        if (heap.bands[id].info_table == no_id && heap.bands[id].left_out == 0) unnamed += figures.bands[id].mean;
    }
    return figures.mean > 0 ? unnamed / figures.mean : 0;
}

}  // namespace heapscope
