// Round ticks, with units, for a range of values.
#pragma once

#include <string>
#include <vector>

#include "parsers/model/units.h"

namespace heapscope {

struct Axis {
    struct Tick {
        double value;
        std::string label;
    };
    double low = 0;
    double high = 1;
    std::vector<Tick> ticks;

    /// 0 at `low` and 1 at `high`.
    [[nodiscard]] double fraction(double value) const { return (value - low) / (high - low); }
};

// Each has at most about `most_ticks` ticks, and covers exactly the range it is given, unless that is empty.
[[nodiscard]] Axis byte_axis(double low, double high, double most_ticks);
[[nodiscard]] Axis time_axis(Seconds low, Seconds high, Clock clock, double most_ticks);
[[nodiscard]] Axis percent_axis(double low, double high, double most_ticks);

}  // namespace heapscope
