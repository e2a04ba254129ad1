// Horizontal bars, largest first: one census, or a Pareto chart.
#pragma once

#include "render/chart/canvas.h"

namespace heapscope {

struct Bar {
    Name name;
    double value = 0;
    std::string figure;
    Fill fill;
    bool quiet = false;
    std::optional<double> running_percent;  // in a Pareto chart, whose values are percentages too
};

/// The height that so many bars need, heading included.
[[nodiscard]] double bar_chart_height(std::size_t bars);

struct ParetoAxis {
    double target_percent = 0;  // ruled across the bars
    double name_width = 0;
};

void add_bars(Canvas& canvas, const Box& area, std::vector<Bar> bars, std::optional<ParetoAxis> pareto = std::nullopt);

}  // namespace heapscope
