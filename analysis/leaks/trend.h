// Whether one series grows, and whether it shows a sign of ending.
#pragma once

#include <optional>

#include "analysis/leaks/series.h"

namespace heapscope {

/// A straight line from one point of a series to a later one.
struct Rise {
    std::size_t first = 0;
    std::size_t last = 0;
    double from = 0;
    double growth = 0;
};

struct Trend {
    double p_value = 1;             // that a floor which only wanders would rise so evenly
    bool falls = false;             // with good evidence
    Rise rise;                      // as far back as it can be followed
    double late_growth = 0;         // the part after warm-up
    std::optional<double> full_at;  // the position where it levels off, if it does
};

[[nodiscard]] Trend trend_of(Series series);

/// Whether a line that goes on past this position fits much better than one that stops there, or what follows it is
/// good evidence of growth by itself.
[[nodiscard]] bool grows_after(Series series, double position);

/// A rise in a few sudden steps, if the next of them is not overdue.
[[nodiscard]] std::optional<Rise> staircase_of(Series series);

}  // namespace heapscope
