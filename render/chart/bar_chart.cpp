#include "render/chart/bar_chart.h"

#include <algorithm>

#include "render/chart/axis.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

constexpr double roomy_row = 24;

void add_percent_axis(Canvas& canvas, const Box& plot, double target_percent) {
    for (const auto& [value, label] : percent_axis(0, 100, plot.width() / 70).ticks) {
        const double x = plot.left + plot.width() * value / 100;
        canvas.scene.add(Line{{{x, plot.top}, {x, plot.bottom}}, ink::grid});
        canvas.scene.add(Label{label, {x, plot.bottom + 12}, Align::Centre, ink::quiet});
    }
    const double x = plot.left + plot.width() * target_percent / 100;
    canvas.scene.add(Line{{{x, plot.top}, {x, plot.bottom}}, ink::quiet, 0.75, true});
}

}  // namespace

double bar_chart_height(std::size_t bars) {
    return 130 + roomy_row * static_cast<double>(std::clamp<std::size_t>(bars, 4, 200));
}

void add_bars(Canvas& canvas, const Box& area, std::vector<Bar> bars, std::optional<ParetoAxis> pareto) {
    Box plot = area;
    if (pareto) plot.bottom -= line_height + 6;
    if (const auto room = static_cast<std::size_t>(std::max(2.0, plot.height() / 13.5)); bars.size() > room) {
        const std::size_t unlisted = bars.size() - room + 1;
        bars.resize(room - 1);
        bars.push_back({.name = count_of(unlisted, "more row") + " unlisted", .quiet = true});
    }
    std::vector<Name> whole_names;
    double most = 0;
    double figure_width = 36;
    for (const Bar& bar : bars) {
        whole_names.push_back(bar.name);
        most = std::max(most, bar.value);
        figure_width = std::max(figure_width, canvas.width_of(bar.figure));
    }
    std::vector<std::string> names =
        shorten_names(whole_names, pareto ? pareto->name_width : area.width() * 0.36, canvas.body_width());
    double name_width = pareto ? pareto->name_width : 0;
    for (const std::string& name : names) name_width = std::max(name_width, canvas.width_of(name));

    // Figures have a column of their own, where the running line cannot cross them.
    const double step = std::min(roomy_row, plot.height() / static_cast<double>(bars.size()));
    plot = {area.left + name_width + figure_width + 26, area.top, area.right - 14,
            area.top + step * static_cast<double>(bars.size())};
    if (pareto) add_percent_axis(canvas, plot, pareto->target_percent);
    const double scale = plot.width() / (pareto ? 100 : std::max(most, 1.0));

    Line running{.colour = ink::text, .width = 1.25};
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const Bar& bar = bars[i];
        const double y = plot.top + step * (static_cast<double>(i) + 0.5);
        canvas.scene.add(
            Label{std::move(names[i]), {area.left + name_width, y}, Align::Right, bar.quiet ? ink::quiet : ink::text});
        canvas.scene.add(Label{bar.figure, {plot.left - 10, y}, Align::Right, ink::quiet});
        if (bar.value > 0)
            canvas.scene.add_box(
                {plot.left, y - step * 0.34, plot.left + std::max(0.75, bar.value * scale), y + step * 0.34}, bar.fill);
        if (bar.running_percent) running.points.push_back({plot.left + *bar.running_percent * scale, y});
    }
    if (running.points.size() > 1) canvas.scene.add(running);
    for (const Point& point : running.points) canvas.scene.add(Dot{point, 2.5});
}

}  // namespace heapscope
