// The statistics that verdicts rest on. Nothing here knows of heaps.
#pragma once

#include <span>
#include <utility>
#include <vector>

namespace heapscope {

[[nodiscard]] double median_of(std::vector<double> values);
/// Of the lower of two middle values.
[[nodiscard]] std::size_t index_of_median(std::span<const double> values);
/// A standard deviation that one odd value does not move: the scaled median distance from the median.
[[nodiscard]] double robust_deviation(std::vector<double> values);
/// Pearson's. 0 if either is constant.
[[nodiscard]] double correlation(std::span<const double> a, std::span<const double> b);

struct FittedLine {
    double intercept = 0;
    double slope = 0;
    double squared_error = 0;

    [[nodiscard]] double at(double x) const { return intercept + slope * x; }
};
/// By least squares.
[[nodiscard]] FittedLine fit_line(std::span<const double> x, std::span<const double> y);

/// The slopes before and after `bend` of the bent line that fits best.
[[nodiscard]] std::pair<double, double> fit_bent_line(std::span<const double> x, std::span<const double> y,
                                                      double bend);

/// The one-sided p-value of a likelihood-ratio test that `y` rises with `x`, against a constant. Each model gets the
/// AR(1) noise that suits it best, from none to a random walk, so a series that only wanders is not taken to rise.
/// Near 1, it is evidence of a fall. It needs three points.
[[nodiscard]] double p_value_of_rise(std::span<const double> x, std::span<const double> y);

/// One p-value for several tests of the same data, which may depend on one another (Wilson's harmonic mean).
[[nodiscard]] double combined_p_value(std::span<const double> p_values);

/// For each test, the share of false discoveries among those at least as strong (Benjamini and Hochberg).
[[nodiscard]] std::vector<double> false_discovery_rates(std::span<const double> p_values);

}  // namespace heapscope
