#include "analysis/statistics.h"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace heapscope {
namespace {

/// Sums of squares and products about the means, after AR(1) noise with this coefficient is made white (Prais-Winsten).
struct Moments {
    double xx = 0;
    double xy = 0;
    double yy = 0;
    double weight;  // of the constant term

    Moments(std::span<const double> x, std::span<const double> y, double coefficient)
        : weight(1 - coefficient * coefficient) {
        const double one = 1 - coefficient;
        double x_sum = 0;
        double y_sum = 0;
        // Measuring from the first point keeps large sizes from swamping small changes.
        for (std::size_t i = 1; i < x.size(); ++i) {
            const double dx = x[i] - x[0] - coefficient * (x[i - 1] - x[0]);
            const double dy = y[i] - y[0] - coefficient * (y[i - 1] - y[0]);
            weight += one * one;
            x_sum += one * dx;
            y_sum += one * dy;
            xx += dx * dx;
            xy += dx * dy;
            yy += dy * dy;
        }
        xx -= x_sum * x_sum / weight;
        xy -= x_sum * y_sum / weight;
        yy -= y_sum * y_sum / weight;
    }

    [[nodiscard]] double slope() const { return xx > 1e-12 ? xy / xx : 0; }
    [[nodiscard]] double squared_error() const { return std::max(0.0, yy - slope() * xy); }
};

std::vector<double> residuals_of(std::span<const double> x, std::span<const double> y, const FittedLine& line) {
    std::vector<double> residuals;
    for (std::size_t i = 0; i < x.size(); ++i) residuals.push_back(y[i] - line.at(x[i]));
    return residuals;
}

}  // namespace

double median_of(std::vector<double> values) { return boost::math::statistics::median(values); }

std::size_t index_of_median(std::span<const double> values) {
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
    return order[(order.size() - 1) / 2];
}

double robust_deviation(std::vector<double> values) {
    constexpr double normal_scale = 1.4826;
    // Boost 1.74 has this, but its result is the value and not its distance.
    const double median = median_of(values);
    for (double& value : values) value = std::abs(value - median);
    return normal_scale * median_of(std::move(values));
}

double correlation(std::span<const double> a, std::span<const double> b) {
    const Moments moments(a, b, 0);
    return moments.xx > 0 && moments.yy > 0 ? moments.xy / std::sqrt(moments.xx * moments.yy) : 0;
}

FittedLine fit_line(std::span<const double> x, std::span<const double> y) {
    const Moments moments(x, y, 0);
    const double sum = std::reduce(y.begin(), y.end()) - moments.slope() * std::reduce(x.begin(), x.end());
    return {sum / static_cast<double>(x.size()), moments.slope(), moments.squared_error()};
}

std::pair<double, double> fit_bent_line(std::span<const double> x, std::span<const double> y, double bend) {
    std::vector<double> beyond;
    for (const double value : x) beyond.push_back(std::max(0.0, value - bend));
    // The change of slope is what a straight line leaves of y, against what it leaves of the bend (Frisch-Waugh).
    const FittedLine straight = fit_line(x, y);
    const FittedLine of_bend = fit_line(x, beyond);
    const double change = fit_line(residuals_of(x, beyond, of_bend), residuals_of(x, y, straight)).slope;
    const double before = straight.slope - change * of_bend.slope;
    return {before, before + change};
}

double p_value_of_rise(std::span<const double> x, std::span<const double> y) {
    const auto count = static_cast<double>(x.size());
    // Each is a squared error, scaled so that the least has the greatest likelihood with the level integrated out.
    double flat = HUGE_VAL;
    double sloped = HUGE_VAL;
    double slope = 0;
    for (const double coefficient : {0.0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.95, 0.98, 0.999}) {
        const Moments moments(x, y, coefficient);
        const double scale = std::pow(moments.weight / (1 - coefficient * coefficient), 1 / (count - 1));
        // Sizes are whole numbers, so no fit is better than to one unit.
        flat = std::min(flat, scale * (std::max(0.0, moments.yy) + 1));
        if (const double error = scale * (moments.squared_error() + 1); error < sloped) {
            sloped = error;
            slope = moments.slope();
        }
    }
    using namespace boost::math::policies;
    const boost::math::students_t_distribution<double, policy<promote_double<false>>> distribution(count - 2);
    return cdf(distribution, -std::copysign(std::sqrt(std::max(0.0, flat / sloped - 1) * (count - 2)), slope));
}

double combined_p_value(std::span<const double> p_values) {
    double sum = 0;
    for (const double p_value : p_values) sum += 1 / std::max(p_value, 1e-100);
    return static_cast<double>(p_values.size()) / sum;
}

std::vector<double> false_discovery_rates(std::span<const double> p_values) {
    std::vector<std::size_t> order(p_values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t test) { return p_values[test]; });
    std::vector<double> rates(order.size());
    double least = 1;
    for (std::size_t rank = order.size(); rank > 0; --rank) {
        const std::size_t test = order[rank - 1];
        least = std::min(least, p_values[test] * static_cast<double>(order.size()) / static_cast<double>(rank));
        rates[test] = least;
    }
    return rates;
}

}  // namespace heapscope
