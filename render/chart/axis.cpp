#include "render/chart/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "render/text/quantities.h"

namespace heapscope {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
double round_step(double rough) {
    const double power = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= rough * (1 - 1e-9)) return factor * power;
    }
    return 10 * power;
}

Axis make_axis(double low, double high, double most_ticks, double unit, std::string_view suffix,
               double least_step = 0) {
    Axis axis{low, high > low ? high : low + unit};
    const double step = std::max(least_step, round_step((axis.high - low) / unit / std::max(most_ticks, 2.0)));
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    const double first = std::ceil(low / unit / step - 1e-9);
    for (int i = 0; i < 200 && (first + i) * step * unit <= axis.high + step * unit * 1e-9; ++i) {
        const double number = (first + i) * step;
        axis.ticks.push_back({number * unit, number == 0 ? "0" : fmt::format("{:.{}f}{}", number, decimals, suffix)});
    }
    return axis;
}

}  // namespace

Axis byte_axis(double low, double high, double most_ticks) {
    const Scale scale = byte_scale(high);
    return make_axis(low, high, most_ticks, scale.size, fmt::format(" {}", scale.name), scale.size == 1 ? 1 : 0);
}

Axis time_axis(Seconds low, Seconds high, Clock clock, double most_ticks) {
    if (clock == Clock::Sequence) return make_axis(low, high, most_ticks, 1, "", 1);
    const Scale scale = time_scale(high);
    return make_axis(low, high, most_ticks, scale.size, fmt::format(" {}", scale.name));
}

Axis percent_axis(double low, double high, double most_ticks) { return make_axis(low, high, most_ticks, 1, "%"); }

}  // namespace heapscope
