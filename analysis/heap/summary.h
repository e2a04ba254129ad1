// What `summary` says about a heap.
#pragma once

#include "analysis/heap/figures.h"
#include "analysis/pareto.h"

namespace heapscope {

struct BandSummary {
    Band band;
    BandFigures figures;
    double share = 0;  // of the whole heap: over the run, or at the peak
    double running_share = 0;
    std::vector<double> sparkline;  // its largest size in each of a few equal stretches of the run
};

struct HeapSummary {
    Breakdown breakdown = Breakdown::Unknown;
    Clock clock = Clock::Mutator;
    std::size_t censuses = 0;
    std::size_t band_count = 0;
    const HeapFigures& figures;
    Pareto pareto;  // among the bands that passed the filter
    std::vector<std::string> pareto_bands;
    bool filtered = false;
    // Largest first, and then the remainder if there is one.
    std::vector<BandSummary> bands;
    std::vector<BandSummary> at_peak;
    std::vector<std::pair<std::string, Bytes>> last_retainers;
};

/// Only the figures of the whole heap and its Pareto set, without the lists of bands.
[[nodiscard]] HeapSummary heap_overview(const Heap& heap, const HeapFigures& figures, double pareto_target = 0.8);

/// Without `top`, the list is as long as the Pareto set, within reason.
[[nodiscard]] HeapSummary summarise_heap(const Heap& heap, const HeapFigures& figures, std::optional<std::size_t> top,
                                         double pareto_target);

/// For each band, its largest size in each of so many equal stretches of time.
[[nodiscard]] std::vector<std::vector<double>> sparklines(const Heap& heap, std::size_t points);

}  // namespace heapscope
