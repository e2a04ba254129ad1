// The suspects of each leak, unstacked, with the trend that was found.
#pragma once

#include "analysis/compare/comparison.h"
#include "render/chart/canvas.h"
#include "render/chart/palette.h"

namespace heapscope {

struct LeakChart {
    Heading heading;
    const Analysis& run;  // it must have a live heap
    const LeakVerdict& verdict;
    Palette palette = Palette::Colour;
};

/// Each finding has a plot of its own, since a small leak would lie flat beside a large one. With none, it is the
/// whole heap that is drawn.
[[nodiscard]] Scene lay_out(const LeakChart& chart, std::optional<Size> size, const MeasureText& measure);

}  // namespace heapscope
