#include "analysis/leaks/trend.h"

#include <algorithm>
#include <cmath>

#include "analysis/leaks/thresholds.h"
#include "analysis/statistics.h"

namespace heapscope {
namespace {

/// The last census is often taken while the program exits. If the series collapses there, it ends where that began.
Series without_exit(Series series) {
    const std::size_t last = series.size() - 1;
    const std::size_t tail =
        std::max(threshold::censuses_to_accuse - 2, std::min(series.index_of(threshold::exit), last - 2));
    const std::size_t middle = std::min(series.index_of(0.5), tail - 1);
    if (series.sizes[last] >= std::ranges::min(series.between(middle, tail).sizes)) return series.between(0, last);
    const auto top = std::ranges::max_element(series.between(tail, last).sizes);
    return series.between(0, static_cast<std::size_t>(&*top - series.sizes.data()) + 1);
}

/// A line against these is flat before `start` and after `stop`.
std::vector<double> clamped(std::vector<double> positions, double start, double stop = 1) {
    for (double& position : positions) position = std::min(std::max(position, start), stop);
    return positions;
}

FittedLine fit_ramp(const Floor& floor, double start, double stop = 1) {
    return fit_line(clamped(floor.positions, start, stop), floor.sizes);
}

double deepest_fall(const Floor& floor) {
    double highest = 0;
    double fall = 0;
    for (const double size : floor.sizes) {
        highest = std::max(highest, size);
        fall = std::max(fall, highest - size);
    }
    return fall;
}

/// The p-values of growth from `start`, one for each number of blocks.
std::vector<double> test_growth(Series series, double start, std::size_t most_blocks) {
    std::vector<double> p_values;
    std::size_t tested = 0;
    for (const std::size_t blocks : threshold::blocks) {
        if (std::min(blocks, most_blocks) == tested) continue;
        tested = std::min(blocks, most_blocks);
        const Floor floor = floor_of(series, tested);
        p_values.push_back(p_value_of_rise(clamped(floor.positions, start), floor.sizes));
    }
    return p_values;
}

/// Where growth between `start` and `end` levels off, if it slows down or a line that turns flat fits much better.
std::optional<double> levelling_of(const Floor& floor, double start, double end) {
    std::vector<std::pair<double, double>> fits;
    for (const double share : {0.15, 0.3, 0.45, 0.6, 0.75}) {
        const double stop = std::lerp(start, end, share);
        fits.emplace_back(fit_ramp(floor, start, stop).squared_error + 1, stop);
    }
    const auto [error, stop] = std::ranges::min(fits);
    const auto [earlier, later] = fit_bent_line(clamped(floor.positions, start), floor.sizes, (start + end) / 2);
    const bool slows = earlier > 0 && later < threshold::slowing * earlier;
    const bool turns_flat = fit_ramp(floor, start).squared_error > threshold::better_fit * error;
    return slows || turns_flat ? std::optional(stop) : std::nullopt;
}

/// The line of the growth from warm-up to `stop`. It starts later if that fits much better, and else goes back for as
/// long as the series keeps to it.
Rise rise_of(Series series, const Floor& floor, double stop = 1) {
    const std::size_t last = std::min(series.index_of(stop), series.size() - 1);
    std::size_t first = series.warm_index();
    FittedLine line = fit_ramp(floor, 0, stop);
    double error = line.squared_error / threshold::better_fit;
    for (std::size_t start = first + 1; start + 3 < last; ++start) {
        if (const FittedLine late = fit_ramp(floor, series.positions[start], stop); late.squared_error < error) {
            first = start;
            line = late;
            error = late.squared_error;
        }
    }
    if (first == series.warm_index()) {
        const double leeway = std::abs(line.slope) / 20;
        for (std::size_t i = first; i-- > 0;) {
            const double expected = line.at(series.positions[i]);
            if (expected < -leeway || series.sizes[i] < expected - leeway) break;
            if (series.sizes[i] < expected + leeway) first = i;
        }
    }
    const double from = std::max(0.0, line.at(series.positions[first]));
    return {first, last, from, line.at(std::min(stop, series.positions[last])) - from};
}

}  // namespace

Trend trend_of(Series series) {
    series = without_exit(series);
    const Series warm = series.from(series.warm_index());
    const double end = series.positions.back();
    const Floor floor = floor_of(warm, threshold::blocks[1]);
    const double overall = floor.sizes.back() - series.sizes.front();

    const double late_start = std::max(threshold::late_start * end, warm.positions.front());
    const std::vector<double> steady = test_growth(warm, 0, warm.size());
    const std::vector<double> late = test_growth(warm, late_start, warm.size());
    std::vector<double> p_values = test_growth(series, 0, warm.size());
    const bool falls = std::ranges::max(steady) > 1 - threshold::good_evidence;
    const bool starts_late =
        !falls && std::ranges::min(late) < std::min(std::ranges::min(steady), std::ranges::min(p_values));
    const double start = starts_late ? late_start : warm.positions.front();
    const double slope = fit_ramp(floor, start).slope;
    Trend trend{.falls = falls, .late_growth = slope * (end - start)};
    if (slope <= 0) return trend;

    // The whole run is evidence only where its first third is more of the same, and not warm-up.
    if (slope * end < threshold::slowing * overall) std::ranges::fill(p_values, 1);
    p_values.insert(p_values.end(), steady.begin(), steady.end());
    p_values.insert(p_values.end(), late.begin(), late.end());
    trend.p_value = combined_p_value(p_values);
    if (trend.late_growth < std::max(threshold::drift * median_of(floor.sizes),
                                     threshold::past_falls * deepest_fall(floor_of(series, threshold::blocks[1]))))
        trend.p_value *= threshold::evidence / threshold::good_evidence;
    trend.rise = rise_of(series, floor);
    trend.full_at =
        levelling_of(floor, std::min(start, std::max(series.positions[trend.rise.first], warm.positions.front())), end);
    if (trend.full_at) trend.rise = rise_of(series, floor, *trend.full_at);
    return trend;
}

bool grows_after(Series series, double position) {
    series = without_exit(series);
    const Series after = series.from(series.index_of(position));
    if (after.size() < threshold::censuses_to_accuse) return false;
    const Floor warm = floor_of(series.from(series.warm_index()), threshold::blocks.back());
    if (fit_ramp(warm, 0, position).squared_error > threshold::better_fit * (fit_ramp(warm, 0).squared_error + 1))
        return true;
    const Floor floor = floor_of(after, threshold::blocks[1]);
    return p_value_of_rise(floor.positions, floor.sizes) < threshold::good_evidence;
}

std::optional<Rise> staircase_of(Series series) {
    series = without_exit(series);
    std::vector<double> kept(series.sizes.begin(), series.sizes.end());  // what is never given back later
    for (std::size_t i = kept.size() - 1; i-- > 0;) kept[i] = std::min(kept[i], kept[i + 1]);
    const double growth = kept.back() - kept.front();
    const double least_step = threshold::least_step * growth;

    std::size_t steps = 0;
    std::size_t last_step = 0;
    std::size_t resting = 0;
    for (std::size_t i = 1; i < kept.size(); ++i) {
        if (kept[i] - kept[i - 1] > least_step) {
            steps += last_step == 0 || last_step + 1 < i ? 1 : 0;
            last_step = i;
        }
        resting += std::abs(series.sizes[i] - kept[i - 1]) < least_step / 4 ? 1 : 0;
    }
    if (steps < threshold::steps || 2 * resting < kept.size()) return std::nullopt;
    const double rate_before = (kept[last_step - 1] - kept.front()) / series.positions[last_step];
    const bool is_overdue = growth / series.positions.back() < threshold::overdue * rate_before ||
                            series.positions[last_step] < threshold::last_step;
    return is_overdue ? std::nullopt : std::optional(Rise{0, kept.size() - 1, kept.front(), growth});
}

}  // namespace heapscope
