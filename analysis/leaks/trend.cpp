#include "analysis/leaks/trend.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

namespace heapscope {
namespace {

// As shares of the run.
constexpr double longest_teardown = 0.2;
constexpr double longest_afterword = 0.08;
constexpr double shortest_growth = 0.22;
constexpr double longest_unexplained_rest = 0.12;
constexpr double longest_final_rest = 0.27;

constexpr double most_chance = 0.05;
// Censuses catch each trough at another height, so a climb smaller than the teeth can be the luck of the sampling.
constexpr double most_chance_among_teeth = 0.01;

/// A program lets go of its data as it exits, leaked or not. This is the last point before that fall.
std::size_t before_teardown(Series series) {
    const auto [places, sizes] = series;
    const double slack = 0.01 * (std::ranges::max(sizes) - std::ranges::min(sizes));
    std::size_t end = sizes.size() - 1;
    while (end > 0 && (places[end - 1] >= 1 - longest_teardown || end + 1 == sizes.size()) &&
           sizes[end - 1] >= sizes[end] - slack)
        --end;
    while (end + 1 < sizes.size() && sizes[end + 1] >= sizes[end] - slack) ++end;
    const double fall = sizes[end] - sizes.back();

    // If the program goes on for long after the fall, that was the end of a phase and not the exit.
    std::size_t fallen = sizes.size() - 1;
    while (fallen > end && sizes[fallen - 1] <= sizes.back() + fall / 10) --fallen;
    const bool goes_on = fallen + 2 < sizes.size() && places[fallen] < 1 - longest_afterword;
    return fall > 10 * slack && !goes_on ? end : sizes.size() - 1;
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

/// The rises that were given back: a sawtooth's teeth, spikes, or noise.
struct Teeth {
    std::size_t last_trough = 0;
    double longest = 0;
    double deepest = 0;
    double noise = 0;  // how far a trough may be from the true floor
};

Teeth find_teeth(Series series) {
    const auto [places, sizes] = series;
    double deepest = 0;
    double top = 0;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        top = places[i] < 0.15 ? sizes[i] : std::max(top, sizes[i]);  // start-up's spikes say nothing about later ones
        deepest = std::max(deepest, top - sizes[i]);
    }
    Teeth teeth{.deepest = deepest};
    if (deepest == 0) return teeth;

    const double depth = deepest / 4;
    std::vector<double> rebounds;  // the rise just after each trough: the true trough may have been that much lower
    std::vector<double> troughs;
    std::size_t peak = 0;
    for (std::size_t i = 1; i < sizes.size(); ++i) {
        if (sizes[i] >= sizes[peak]) peak = i;
        const bool falls_on = i + 1 < sizes.size() && sizes[i + 1] < sizes[i];
        if (sizes[peak] - sizes[i] < depth || falls_on) continue;
        std::size_t start = peak;
        while (start > teeth.last_trough && sizes[start] > sizes[i] + depth / 4) --start;
        if (places[i] >= 0.15) teeth.longest = std::max(teeth.longest, places[i] - places[start]);
        if (i + 1 < sizes.size()) rebounds.push_back(sizes[i + 1] - sizes[i]);
        troughs.push_back(sizes[i]);
        teeth.last_trough = peak = i;
    }
    std::vector<double> slips;  // how far each trough lies above the next, which under a rising floor it would not
    for (std::size_t i = 1; i < troughs.size(); ++i) slips.push_back(troughs[i - 1] - troughs[i]);
    teeth.noise = std::clamp(std::max(quantile(rebounds, 0.5), quantile(slips, 0.8)), 0.0, deepest);
    return teeth;
}

/// The Mann-Kendall test, on the lowest size in each of a few blocks that are each as long as a tooth.
double chance_of_order(Series series, std::size_t first, std::size_t last, double tooth) {
    const auto [places, sizes] = series;
    const double span = places[last] - places[first];
    const auto blocks = static_cast<std::size_t>(std::clamp(tooth > 0 ? span / tooth : 12, 4.0, 12.0));
    std::vector<double> lows;
    for (std::size_t i = first, block = SIZE_MAX; i <= last; ++i) {
        const std::size_t own = std::min(
            blocks - 1, static_cast<std::size_t>((places[i] - places[first]) / span * static_cast<double>(blocks)));
        if (own != block) lows.push_back(sizes[i]);
        lows.back() = std::min(lows.back(), sizes[i]);
        block = own;
    }
    double order = 0;
    for (std::size_t i = 0; i < lows.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) order += lows[i] > lows[j] ? 1 : lows[i] < lows[j] ? -1 : 0;
    }
    const auto count = static_cast<double>(lows.size());
    return std::erfc((order - 1) / std::sqrt(count * (count - 1) * (2 * count + 5) / 18) / std::numbers::sqrt2) / 2;
}

/// The shape of a floor, which never falls, from one point to its end.
class Climb {
public:
    Climb(Series floor, std::size_t first, double noise)
        : floor_(floor), first_(first), last_(floor.sizes.size() - 1), flat_(std::max(0.01 * growth(), noise)) {
        while (floor.sizes[first_ + 1] - floor.sizes[first] <= 0.002 * growth()) ++first_;
    }

    [[nodiscard]] std::size_t first() const { return first_; }
    [[nodiscard]] double growth() const { return floor_.sizes.back() - floor_.sizes[first_]; }

    /// A cache levels off for good. A leak rests no longer than it has rested before.
    [[nodiscard]] bool levels_off() {
        const auto [places, sizes] = floor_;
        std::size_t top = last_;
        while (top > first_ && sizes[top - 1] >= sizes.back() - flat_) --top;
        double longest_rest = 0;
        for (std::size_t from = first_, to = first_; to < top; ++to) {
            while (sizes[to] - sizes[from] > flat_) ++from;
            longest_rest = std::max(longest_rest, places[to] - places[from]);
        }
        const double rest = places.back() - places[top];
        if (top == first_ || rest > std::clamp(1.25 * longest_rest, longest_unexplained_rest, longest_final_rest))
            return true;
        last_ = top;
        return false;
    }

    /// Spread over the whole stretch, in more than a step or two, and not dying away.
    [[nodiscard]] bool is_steady() const {
        const auto [places, sizes] = floor_;
        double largest_step = 0;
        double rising = 0;
        int steps = 0;
        for (std::size_t i = first_; i < last_; ++i) {
            const double step = sizes[i + 1] - sizes[i];
            const double length = places[i + 1] - places[i];
            largest_step = std::max(largest_step, step);
            if (step < 0.2 * growth() * length / span()) continue;
            ++steps;
            rising += length;
        }
        const double early = gain(0, 1.0 / 3);
        const double late = gain(2.0 / 3, 1);
        const bool spread = early >= 0.03 * growth() && (gain(1.0 / 3, 2.0 / 3) >= 0.03 * growth() || rising >= 0.35);
        // The rate may fall, but not as fast as that of a cache that is two thirds full in half the run.
        const bool lasting = late >= early * std::exp(-1.5 * span());
        return spread && lasting && largest_step <= (steps >= 4 ? 0.55 : 0.45) * growth();
    }

    /// Start-up data can land in a band that leaks, and is not part of the leak.
    void skip_start_up() {
        const auto [places, sizes] = floor_;
        const double later_rate = gain(0.2, 1) / (0.8 * span());
        const std::size_t start = first_;
        double most_excess = 0;
        for (std::size_t i = start + 1; places[i] <= 0.2 && i + 4 < last_; ++i) {
            const double excess = sizes[i] - sizes[start] - 4 * later_rate * (places[i] - places[start]);
            if (excess <= most_excess) continue;
            most_excess = excess;
            first_ = i;
        }
    }

private:
    [[nodiscard]] double span() const { return floor_.places[last_] - floor_.places[first_]; }
    [[nodiscard]] double gain(double from, double to) const {
        const double start = floor_.places[first_];
        return size_at(floor_, start + to * span()) - size_at(floor_, start + from * span());
    }

    Series floor_;
    std::size_t first_;
    std::size_t last_;
    double flat_;  // a gain too small to count
};

}  // namespace

double size_at(Series series, double place) {
    const auto [places, sizes] = series;
    const auto next = static_cast<std::size_t>(std::ranges::lower_bound(places, place) - places.begin());
    if (next == 0 || next == places.size()) return next == 0 ? sizes.front() : sizes.back();
    return std::lerp(sizes[next - 1], sizes[next], (place - places[next - 1]) / (places[next] - places[next - 1]));
}

std::optional<Trend> find_trend(Series series, double least_growth) {
    const auto up_to = [&](std::size_t last) {
        return Series{series.places.first(last + 1), series.sizes.first(last + 1)};
    };
    std::size_t last = before_teardown(series);
    const Teeth teeth = find_teeth(up_to(last));
    // The last rise may be one more tooth, so it counts only as far as a tooth would have ended by now.
    const double confirmed = series.places[last] - 1.25 * teeth.longest;
    while (last > teeth.last_trough && series.places[last] > confirmed) --last;
    if (series.places[last] < 0.6) return std::nullopt;

    // The floor is what is never given back: the least size from each point on.
    std::vector<double> lows(last + 1, series.sizes[last]);
    for (std::size_t i = last; i-- > 0;) lows[i] = std::min(series.sizes[i], lows[i + 1]);
    const Series floor{series.places.first(last + 1), lows};
    const double least = std::max(least_growth, 3 * teeth.noise);
    const auto long_enough = [&](std::size_t first) {
        return first + 3 <= last && floor.places[last] - floor.places[first] >= shortest_growth;
    };

    // The earliest start from which the growth is steady. Later ones see past a warm-up in the same band.
    double tried = -1;
    for (std::size_t start = 0; long_enough(start) && lows.back() - lows[start] >= least; ++start) {
        if (floor.places[start] < tried + 1.0 / 40) continue;
        tried = floor.places[start];
        Climb climb(floor, start, teeth.noise);
        if (!long_enough(climb.first()) || climb.levels_off() || !climb.is_steady()) continue;
        const double chance = chance_of_order(series, climb.first(), last, teeth.longest);
        climb.skip_start_up();
        const double allowed = climb.growth() < teeth.deepest ? most_chance_among_teeth : most_chance;
        if (chance < allowed && climb.growth() >= least)
            return Trend{climb.first(), last, lows[climb.first()], climb.growth(), teeth.noise, chance};
    }
    return std::nullopt;
}

}  // namespace heapscope
