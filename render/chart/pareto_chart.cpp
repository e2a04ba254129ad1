#include "render/chart/pareto_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "render/chart/bar_chart.h"
#include "render/describe/hotspots.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

constexpr double rows_of_furniture = 2.6;  // a panel's caption and axis

std::vector<Bar> bars_of(const ParetoChart& chart, const Hotspots& panel) {
    const Colour of_metric = panel.metric == Metric::Time ? Colour{0x4477AA} : Colour{0xD9793F};
    const Colour strong = chart.palette == Palette::Grey ? Colour{0x555555} : of_metric;
    const double total = chart.tree.total[panel.metric];
    std::map<std::string, int> uses;
    for (const CentreCost& row : panel.rows) ++uses[chart.tree.centres[row.centre].name()];

    std::vector<Bar> bars;
    for (const CentreCost& row : panel.rows) {
        const CostCentre& centre = chart.tree.centres[row.centre];
        const double percent = 100 * row.self[panel.metric] / total;
        const double running = panel.running_percents[bars.size()];
        const std::string name =
            uses[centre.name()] == 1
                ? centre.name()
                : fmt::format("{} {}", centre.name(),
                              centre.source.known() ? centre.source.file_and_line() : centre.module);
        bars.push_back({name,
                        percent,
                        format_percent(percent),
                        {bars.size() < panel.pareto.count ? strong : blend(strong, ink::paper, 0.55)},
                        false,
                        running});
    }
    if (const double rest = 100 * panel.rest[panel.metric] / total; rest > 1e-6) {
        bars.push_back({count_of(panel.rest_count, fmt::format("other {}", chart.noun)), rest, format_percent(rest),
                        neutral_fill(Palette::Colour), true, 100});
    }
    return bars;
}

}  // namespace

Scene lay_out(const ParetoChart& chart, std::optional<Size> size, const MeasureText& measure) {
    std::vector<std::vector<Bar>> panels;
    double rows = 0;
    for (const Hotspots& panel : chart.panels)
        rows += rows_of_furniture + static_cast<double>(panels.emplace_back(bars_of(chart, panel)).size());
    Heading heading = chart.heading;
    heading.notes.insert(heading.notes.begin(), "Bars are each one's own cost, and the line is their running share.");
    Canvas canvas(size.value_or(Size{.height = bar_chart_height(static_cast<std::size_t>(rows))}), heading, measure);
    if (panels.empty()) canvas.add_message("The report has no costs.");

    Box area = canvas.free;
    const double name_width = canvas.free.width() * 0.26;  // the same in each panel, so that their axes line up
    for (std::size_t i = 0; i < panels.size(); ++i) {
        const double bottom =
            area.top + canvas.free.height() * (rows_of_furniture + static_cast<double>(panels[i].size())) / rows;
        canvas.scene.add(Label{pareto_sentence(chart.panels[i], chart.noun),
                               {area.left + name_width + 62, area.top + line_height / 2}});
        add_bars(canvas, {area.left, area.top + line_height + 6, area.right, bottom - 14}, std::move(panels[i]),
                 ParetoAxis{100 * chart.panels[i].pareto.target, name_width});
        area.top = bottom;
    }
    return std::move(canvas.scene);
}

}  // namespace heapscope
