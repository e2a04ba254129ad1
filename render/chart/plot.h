// A rectangle with a time axis and a value axis, and the things that are drawn on one.
#pragma once

#include <span>

#include "render/chart/axis.h"
#include "render/chart/canvas.h"

namespace heapscope {

struct Range {
    double low = 0;
    double high = 0;
};

struct PlotFrame {
    Range time;
    Clock clock = Clock::Mutator;
    Range value;
    bool in_percent = false;
    std::string caption;  // above the plot
    std::span<const Marker> markers;
};

class Plot {
public:
    /// Draws the grid and axes inside `area`.
    Plot(Canvas& canvas, const Box& area, const PlotFrame& frame);

    [[nodiscard]] Point at(Seconds time, double value) const;

    /// Fills the area under a curve. Stacked bands are the areas under their running sums, drawn from the highest
    /// down, so that each edge is drawn once and no seam shows.
    void add_area(std::span<const Seconds> times, std::span<const double> values, Fill fill);
    void add_curve(std::span<const Seconds> times, std::span<const double> values, Colour colour, double width,
                   bool dashed = false);
    void add_peak(Seconds time, double value, const std::string& text);
    /// Last, so that they lie over the bands.
    void add_markers();

private:
    [[nodiscard]] std::vector<Point> trace(std::span<const Seconds> times, std::span<const double> values) const;
    [[nodiscard]] std::optional<Box> clip_for(const std::vector<Point>& points) const;

    Canvas& canvas_;
    std::span<const Marker> markers_;
    Box box_;
    Axis x_;
    Axis y_;
};

}  // namespace heapscope
