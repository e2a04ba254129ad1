// The costliest cost centres as bars, with their running share.
#pragma once

#include "analysis/tree/summary.h"
#include "render/chart/canvas.h"
#include "render/chart/palette.h"

namespace heapscope {

struct ParetoChart {
    Heading heading;
    const CallTree& tree;
    std::vector<Hotspots> panels;  // one above the other
    std::string_view noun;
    Palette palette = Palette::Colour;
};

[[nodiscard]] Scene lay_out(const ParetoChart& chart, std::optional<Size> size, const MeasureText& measure);

}  // namespace heapscope
