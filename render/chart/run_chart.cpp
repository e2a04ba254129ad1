#include "render/chart/run_chart.h"

#include "analysis/shortage.h"
#include "parsers/error.h"
#include "render/chart/memory.h"
#include "render/describe/heap.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

void add_layers(HeapChart& chart, const Analysis& run, const RunChartOptions& options) {
    chart.shortage = census_shortage(run.profile());
    if (const std::string unnamed = naming_shortage(*run.profile().heap, run.heap_figures()); !unnamed.empty())
        chart.heading.notes.push_back(capitalised(unnamed) + ".");
    chart.layers = choose_layers(run.drawn_heap(), run.drawn_figures(), options.top, options.order);
    if (run.censuses_miss_much()) chart.heading.notes.push_back(uncounted_note(run));
    chart.fills = assign_fills(fill_requests(chart.layers.layers, options.palette), options.palette,
                               chart.style == ChartStyle::Lines ? Touching::All : Touching::Neighbours);
}

void add_overlays(HeapChart& chart, const Profile& run, bool in_colour) {
    if (run.runtime) chart.overlays = memory_overlays(*run.runtime, in_colour);
    if (chart.overlays.empty())
        throw Error(
            "{}: this has no readings of memory over time; +RTS -l records them, and so does -hT in a build with "
            "-rtsopts",
            run.file);
    if (chart.layers.clock != Clock::Wall)
        throw Error("--overlay: these censuses have no wall times to lay the runtime's readings over");
    if (chart.style == ChartStyle::Percent) throw Error("--style percent cannot show memory in use and live data");
}

}  // namespace

HeapChart with_run(HeapChart chart, const Analysis& run, const RunChartOptions& options) {
    const bool has_bands = has_bands_to_draw(run.profile());
    chart.layers.clock = Clock::Wall;
    if (has_bands) add_layers(chart, run, options);
    if (!has_bands || options.overlay)
        add_overlays(chart, run.profile(), !has_bands && options.palette == Palette::Colour);
    chart.markers = run.profile().markers;
    return chart;
}

}  // namespace heapscope
