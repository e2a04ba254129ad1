// The chart of a heap over time.
#pragma once

#include "analysis/heap/layers.h"
#include "render/chart/palette.h"
#include "render/chart/plot.h"

namespace heapscope {

/// The value axis reaches so far above the peak, to leave room for its label.
constexpr double headroom = 1.08;

enum class ChartStyle : std::uint8_t { Stacked, Percent, Lines };

/// A line laid over the bands.
struct Overlay {
    std::string name;
    std::vector<Seconds> times;
    std::vector<double> values;
    Colour colour = ink::text;
    bool dashed = false;
};

struct HeapChart {
    Heading heading;
    Layers layers;
    std::vector<Fill> fills;  // one for each layer
    std::vector<Overlay> overlays;
    std::vector<Marker> markers;
    ChartStyle style = ChartStyle::Stacked;
    bool show_rest = true;
    bool show_legend = true;
    bool label_peak = true;
    std::optional<Range> time_range;
    std::optional<Range> value_range;
    std::string shortage;  // shown when there are too few censuses for a time axis
};

/// What each layer asks of the palette.
[[nodiscard]] std::vector<FillRequest> fill_requests(const std::vector<Layer>& layers, Palette palette);

/// Without a size, the chart grows taller if its legend needs that. One census is drawn as bars, and none as a message.
[[nodiscard]] Scene lay_out(const HeapChart& chart, std::optional<Size> size, const MeasureText& measure);

// The parts of `lay_out`, for charts made of several plots.
[[nodiscard]] std::vector<LegendEntry> legend_of(const HeapChart& chart);
[[nodiscard]] PlotFrame frame_of(const HeapChart& chart);
void add_heap_plot(Canvas& canvas, const Box& area, const HeapChart& chart, const PlotFrame& frame);

}  // namespace heapscope
