#include "render/chart/heap_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analysis/stable_key.h"
#include "render/chart/bar_chart.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

bool is_shown(const HeapChart& chart, const Layer& layer) { return chart.show_rest || !layer.band.name.is_remainder(); }

std::vector<double> totals_of(const HeapChart& chart, bool shown_only) {
    std::vector<double> totals(chart.layers.times.size());
    for (const Layer& layer : chart.layers.layers) {
        if (!shown_only || is_shown(chart, layer))
            std::ranges::transform(totals, layer.sizes, totals.begin(), std::plus{});
    }
    return totals;
}

double highest(const std::vector<double>& values) { return values.empty() ? 0 : std::ranges::max(values); }

/// Light fills make faint lines.
Colour line_colour(const Fill& fill) {
    return ink_on(fill.colour) == ink::text ? blend(fill.colour, ink::text, 0.15) : fill.colour;
}

void add_stack(Plot& plot, const HeapChart& chart) {
    const auto& [times, layers] = std::tie(chart.layers.times, chart.layers.layers);
    const std::vector<double> wholes =
        chart.style == ChartStyle::Percent ? totals_of(chart, false) : std::vector<double>{};
    std::vector<double> edge = totals_of(chart, true);
    std::vector<double> shares(wholes.size());
    for (std::size_t i = layers.size(); i-- > 0;) {
        if (!is_shown(chart, layers[i])) continue;
        std::ranges::transform(edge, wholes, shares.begin(),
                               [](double part, double whole) { return whole > 0 ? 100 * part / whole : 0; });
        const auto& values = wholes.empty() ? edge : shares;
        plot.add_area(times, values, chart.fills[i]);
        if (chart.fills[i] == neutral_fill(Palette::Grey)) plot.add_curve(times, values, ink::axis, 0.5);
        std::ranges::transform(edge, layers[i].sizes, edge.begin(), std::minus{});
    }
}

void add_peak(Plot& plot, const HeapChart& chart) {
    const Layers& layers = chart.layers;
    const auto when = [&](Seconds time) {
        return layers.clock == Clock::Sequence ? "" : " at " + format_seconds(time);
    };
    const auto label = [&](std::string_view what, const std::vector<double>& values) {
        const auto peak = static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
        plot.add_peak(layers.times[peak], values[peak],
                      fmt::format("{} {}{}", what, format_bytes(values[peak]), when(layers.times[peak])));
    };
    if (layers.layers.empty() || chart.style == ChartStyle::Percent) return;
    if (chart.style == ChartStyle::Stacked) {
        const bool has_uncounted = std::ranges::any_of(
            layers.layers, [](const Layer& layer) { return layer.band.name == Name::of_uncounted(); });
        const std::string_view whole = has_uncounted ? "peak live data" : "peak";
        label(chart.show_rest ? whole : "peak of these bands", totals_of(chart, true));
    } else {
        label("highest band", std::ranges::max_element(layers.layers, {}, [&](const Layer& layer) {
                                  return is_shown(chart, layer) ? layer.figures.peak : -1;
                              })->sizes);
    }
}

std::vector<Bar> bars_of(const HeapChart& chart) {
    std::vector<Bar> bars;
    for (std::size_t i = 0; i < chart.layers.layers.size(); ++i) {
        const Layer& layer = chart.layers.layers[i];
        const auto bytes = static_cast<double>(layer.figures.at_heap_peak);
        if (is_shown(chart, layer))
            bars.push_back(
                {layer.band.name, bytes, format_bytes(bytes), chart.fills[i], layer.band.name.is_remainder()});
    }
    std::ranges::stable_sort(bars, {}, [](const Bar& bar) { return std::pair(bar.quiet, -bar.value); });
    return bars;
}

Scene lay_out_without_time(const HeapChart& chart, std::optional<Size> size, const MeasureText& measure) {
    const std::vector<Bar> bars = bars_of(chart);
    const std::string shortage = chart.shortage.empty() ? "" : capitalised(chart.shortage) + ".";
    Heading heading = chart.heading;
    if (!bars.empty()) {
        if (heading.aside.empty()) heading.aside = format_bytes(chart.layers.peak) + " in all";
        if (!shortage.empty()) heading.notes.push_back(shortage);
    }
    Canvas canvas(size.value_or(Size{.height = bar_chart_height(bars.size())}), heading, measure);
    if (bars.empty()) {
        canvas.add_message(shortage.empty() ? "The heap is empty." : shortage);
    } else {
        add_bars(canvas, canvas.free, bars);
    }
    return std::move(canvas.scene);
}

}  // namespace

std::vector<FillRequest> fill_requests(const std::vector<Layer>& layers, Palette palette) {
    std::vector<FillRequest> requests;
    for (const Layer& layer : layers) {
        requests.push_back({stable_key(layer.band.name).text(), layer.figures.mean,
                            layer.band.name.is_remainder() ? std::optional(neutral_fill(palette)) : std::nullopt});
    }
    return requests;
}

std::vector<LegendEntry> legend_of(const HeapChart& chart) {
    using Swatch = LegendEntry::Swatch;
    std::vector<LegendEntry> entries;
    for (const Overlay& overlay : chart.overlays) {
        const double peak = highest(overlay.values);
        entries.push_back({overlay.name,
                           format_bytes(peak),
                           {overlay.colour},
                           overlay.dashed ? Swatch::DashedLine : Swatch::Line,
                           false,
                           peak});
    }
    for (std::size_t i = chart.layers.layers.size(); i-- > 0;) {
        const Layer& layer = chart.layers.layers[i];
        if (!is_shown(chart, layer)) continue;
        LegendEntry entry{layer.band.name, format_bytes(layer.figures.peak), chart.fills[i],
                          Swatch::Box,     layer.band.name.is_remainder(),   static_cast<double>(layer.figures.peak)};
        if (chart.style == ChartStyle::Lines) {
            entry.swatch = entry.fill.hatch == Hatch::None ? Swatch::Line : Swatch::DashedLine;
            entry.fill = {line_colour(entry.fill)};
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

PlotFrame frame_of(const HeapChart& chart) {
    Range time{std::numeric_limits<double>::max(), 0};
    const auto cover = [&](const std::vector<Seconds>& times) {
        if (!times.empty()) time = {std::min(time.low, times.front()), std::max(time.high, times.back())};
    };
    cover(chart.layers.times);
    double top = chart.style == ChartStyle::Stacked ? highest(totals_of(chart, true)) : 0;
    for (const Layer& layer : chart.layers.layers)
        top = std::max(top, is_shown(chart, layer) ? static_cast<double>(layer.figures.peak) : 0);
    for (const Overlay& overlay : chart.overlays) {
        cover(overlay.times);
        top = std::max(top, highest(overlay.values));
    }
    // An axis that starts at 0 is easier to read, unless much of the plot would be empty.
    if (time.low < 0.15 * time.high && chart.layers.clock != Clock::Sequence) time.low = 0;

    const bool in_percent = chart.style == ChartStyle::Percent;
    return {.time = chart.time_range.value_or(time),
            .clock = chart.layers.clock,
            .value = chart.value_range.value_or(Range{0, in_percent ? 100 : top * headroom}),
            .in_percent = in_percent,
            .markers = chart.markers};
}

void add_heap_plot(Canvas& canvas, const Box& area, const HeapChart& chart, const PlotFrame& frame) {
    Plot plot(canvas, area, frame);
    if (chart.style == ChartStyle::Lines) {
        for (std::size_t i = 0; i < chart.fills.size(); ++i) {
            const Layer& layer = chart.layers.layers[i];
            if (is_shown(chart, layer))
                plot.add_curve(chart.layers.times, layer.sizes, line_colour(chart.fills[i]), 1.5,
                               chart.fills[i].hatch != Hatch::None);
        }
    } else {
        add_stack(plot, chart);
    }
    for (const Overlay& overlay : chart.overlays)
        plot.add_curve(overlay.times, overlay.values, overlay.colour, 1.25, overlay.dashed);
    plot.add_markers();
    if (chart.label_peak) add_peak(plot, chart);
}

Scene lay_out(const HeapChart& chart, std::optional<Size> size, const MeasureText& measure) {
    if (!chart.layers.spans_time() && chart.overlays.empty()) return lay_out_without_time(chart, size, measure);
    std::vector<LegendEntry> legend = chart.show_legend ? legend_of(chart) : std::vector<LegendEntry>{};
    const double height_for_legend = 120 + 15 * static_cast<double>(std::min<std::size_t>(legend.size(), 60));
    Heading heading = chart.heading;
    if (heading.aside.empty() && chart.style != ChartStyle::Stacked && !chart.layers.layers.empty())
        heading.aside = "whole heap at its peak: " + format_bytes(chart.layers.peak);
    for (const Layer& layer : chart.layers.layers) {
        if (!is_shown(chart, layer))
            heading.notes.push_back(fmt::format("Not drawn: {}, with up to {}.", label_of(layer.band.name),
                                                format_bytes(layer.figures.peak)));
    }
    Canvas canvas(size.value_or(Size{.height = std::max(Size{}.height, height_for_legend)}), heading, measure);
    canvas.add_legend(std::move(legend), "largest size");
    add_heap_plot(canvas, canvas.free, chart, frame_of(chart));
    return std::move(canvas.scene);
}

}  // namespace heapscope
