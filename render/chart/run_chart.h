// Fills a heap chart with a run's bands, and with the runtime's readings of its memory.
#pragma once

#include "analysis/analysis.h"
#include "render/chart/heap_chart.h"

namespace heapscope {

struct RunChartOptions {
    std::optional<std::size_t> top;
    LayerOrder order = LayerOrder::Steady;
    Palette palette = Palette::Colour;
    bool overlay = false;  // without bands, the readings are always drawn
};

/// A heap without censuses counts only if there are no readings either, so that its chart can say why it is empty.
[[nodiscard]] inline bool has_bands_to_draw(const Profile& run) {
    return run.heap && (run.has_censuses() || !run.runtime);
}

/// Throws if the run lacks what the options ask for.
[[nodiscard]] HeapChart with_run(HeapChart chart, const Analysis& run, const RunChartOptions& options);

}  // namespace heapscope
