#include "render/chart/plot.h"

#include <algorithm>
#include <cmath>

#include "render/chart/thinning.h"
#include "render/text/words.h"

namespace heapscope {

Plot::Plot(Canvas& canvas, const Box& area, const PlotFrame& frame)
    : canvas_(canvas), markers_(frame.markers), box_(area) {
    Scene& scene = canvas.scene;
    if (!frame.caption.empty()) {
        scene.add(Label{cut_to_width(frame.caption, area.width(), canvas.body_width()),
                        {area.left, area.top + line_height / 2}});
        box_.top += line_height + 4;
    }
    const bool named_markers = std::ranges::any_of(markers_, [](const Marker& marker) { return !marker.text.empty(); });
    box_.top += named_markers ? line_height + 8 : 8;
    box_.bottom -= 2 * line_height + 8;

    y_ = (frame.in_percent ? percent_axis : byte_axis)(frame.value.low, frame.value.high, box_.height() / 42);
    double label_width = 0;
    for (const auto& tick : y_.ticks) label_width = std::max(label_width, canvas.width_of(tick.label));
    box_.left += std::ceil(label_width) + 8;
    x_ = time_axis(frame.time.low, frame.time.high, frame.clock, box_.width() / 64);

    for (const auto& [value, label] : y_.ticks) {
        const double y = at(0, value).y;
        scene.add(Line{{{box_.left, y}, {box_.right, y}}, ink::grid});
        scene.add(Label{label, {box_.left - 8, y}, Align::Right, ink::quiet});
    }
    for (const auto& [time, label] : x_.ticks) {
        const double x = at(time, 0).x;
        scene.add(Line{{{x, box_.bottom}, {x, box_.bottom + 5}}});
        scene.add(Label{label, {x, box_.bottom + 15}, Align::Centre, ink::quiet});
    }
    scene.add(Line{{{box_.left, box_.bottom + 0.5}, {box_.right, box_.bottom + 0.5}}});
    scene.add(Label{std::string(clock_words(frame.clock)),
                    {(box_.left + box_.right) / 2, box_.bottom + 33},
                    Align::Centre,
                    ink::quiet});
}

Point Plot::at(Seconds time, double value) const {
    constexpr double farthest = 50;  // plot heights; Cairo's coordinates are fixed-point
    return {box_.left + x_.fraction(time) * box_.width(),
            box_.bottom - std::clamp(y_.fraction(value), -farthest, farthest) * box_.height()};
}

std::vector<Point> Plot::trace(std::span<const Seconds> times, std::span<const double> values) const {
    std::vector<Point> curve(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) curve[i] = at(times[i], values[i]);
    return thin(curve);
}

std::optional<Box> Plot::clip_for(const std::vector<Point>& points) const {
    const auto outside = [&](const Point& point) { return point.y < box_.top - 0.5 || point.y > box_.bottom + 0.5; };
    return std::ranges::any_of(points, outside) ? std::optional(box_) : std::nullopt;
}

void Plot::add_area(std::span<const Seconds> times, std::span<const double> values, Fill fill) {
    if (times.empty()) return;
    std::vector<Point> polygon = trace(times, values);
    polygon.insert(polygon.end(), {{polygon.back().x, box_.bottom}, {polygon.front().x, box_.bottom}});
    const auto clip = clip_for(polygon);
    canvas_.scene.add(Area{std::move(polygon), fill, clip});
}

void Plot::add_curve(std::span<const Seconds> times, std::span<const double> values, Colour colour, double width,
                     bool dashed) {
    std::vector<Point> points = trace(times, values);
    const auto clip = clip_for(points);
    if (points.size() == 1 && !clip) canvas_.scene.add(Dot{points.front(), 2.5, colour});
    if (points.size() > 1) canvas_.scene.add(Line{std::move(points), colour, width, dashed, clip});
}

void Plot::add_peak(Seconds time, double value, const std::string& text) {
    const Point peak = at(time, value);
    const bool in_view = peak.y >= box_.top - 0.5 && peak.y <= box_.bottom;
    if (in_view) canvas_.scene.add(Dot{peak});
    const double half = canvas_.width_of(text) / 2 + 3;
    const double x = std::max(box_.left + half, std::min(peak.x, box_.right - half));
    const double y = in_view && peak.y - box_.top > 8 ? peak.y - 13 : box_.top + 12;
    canvas_.scene.add_box({x - half, y - 7.5, x + half, y + 7.5}, {ink::paper});
    canvas_.scene.add(Label{text, {x, y}, Align::Centre});
}

void Plot::add_markers() {
    constexpr double widest_label = 150;
    // Every marker gets a tick. While they are few, each also gets a rule; in a crowd only those with room for a label
    // do.
    const bool few = static_cast<double>(markers_.size()) < box_.width() / 25;
    double last_tick = -1;
    double labelled_to = -1;
    for (const Marker& marker : markers_) {
        if (marker.time < x_.low || marker.time > x_.high) continue;
        const double x = at(marker.time, 0).x;
        if (x - last_tick < 2) continue;
        last_tick = x;
        bool ruled = few;
        if (!marker.text.empty() && x > labelled_to && box_.right - x > 24) {
            std::string text =
                cut_to_width(marker.text, std::min(widest_label, box_.right + 12 - x), canvas_.body_width());
            labelled_to = x + canvas_.width_of(text) + 14;
            canvas_.scene.add(Label{std::move(text), {x + 4, box_.top - 14}, Align::Left, ink::quiet});
            canvas_.scene.add(Line{{{x, box_.top - 20}, {x, box_.top}}, ink::quiet, 0.75});
            ruled = true;
        }
        canvas_.scene.add(Line{{{x, box_.top - 5}, {x, box_.top}}, ink::quiet, 0.75});
        if (ruled) canvas_.scene.add(Line{{{x, box_.top}, {x, box_.bottom}}, ink::quiet, 0.6, true});
    }
}

}  // namespace heapscope
