#include "analysis/compare/noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/statistics.h"

namespace heapscope {
namespace {

constexpr double standard_errors = 2;

/// A run can miss a brief peak. It would have met, 19 times in 20, a height that the other run keeps for three of its
/// intervals, so only what lies above that height is luck. Twice the peak is never put down to luck.
double peak_noise(const HeapMeasurements& lower, const HeapMeasurements& higher) {
    if (higher.totals.empty() || higher.duration == 0) return 0;
    const auto rank = static_cast<std::size_t>(std::max(2.0, std::round(3 * higher.censuses / lower.censuses)));
    return std::min(higher.whole.peak - higher.totals[std::min(rank, higher.totals.size()) - 1], lower.whole.peak);
}

double mean_noise(const HeapMeasurements& before, const HeapMeasurements& now) {
    // A few censuses can all miss the batches, and so look steadier than the denser run shows the heap to be.
    const auto error = [](const HeapMeasurements& own, const HeapMeasurements& other) {
        return std::max(own.mean_error, other.mean_error * std::sqrt(other.censuses / own.censuses));
    };
    // In a run of another length, the phases may take other shares of the time. That matters as far as the heap varies.
    const bool are_timed = before.duration > 0 && now.duration > 0 && !now.totals.empty();
    const double stretch = are_timed ? std::min(1.0, std::abs(std::log(now.duration / before.duration))) : 0;
    const double range = are_timed ? now.totals[now.totals.size() / 10] - now.totals[9 * now.totals.size() / 10] : 0;
    return standard_errors * std::hypot(error(before, now), error(now, before), stretch * range / 4);
}

}  // namespace

Difference::Difference(std::vector<double> old_values, std::vector<double> new_values, double sampling)
    : before(median_of(old_values)),
      now(median_of(new_values)),
      baselines(std::move(old_values)),
      lowest_run(std::ranges::min(new_values)) {
    std::ranges::sort(baselines);
    const double scale =
        std::sqrt(1 / static_cast<double>(baselines.size()) + 1 / static_cast<double>(new_values.size()));
    sampling_noise = sampling * scale / std::numbers::sqrt2;
    spread_noise =
        standard_errors * scale * std::max(robust_deviation(baselines), robust_deviation(std::move(new_values)));
}

Excess excess_over(const Difference& difference, double margin) {
    const std::vector<double>& baselines = difference.baselines;
    if (difference.amount() <= margin) {
        // The median of two that lie far apart stands for neither.
        const double lower_middle = baselines[(baselines.size() - 1) / 2];
        return difference.before - lower_middle > margin / 2 && difference.now - lower_middle > margin
                   ? Excess::WithinSpread
                   : Excess::None;
    }
    const bool is_past_each = difference.lowest_run > baselines.back() + margin;
    if (!is_past_each && difference.amount() <= difference.spread_noise) return Excess::WithinSpread;
    return difference.amount() > difference.sampling_noise ? Excess::Sure : Excess::WithinSampling;
}

double sampling_noise(Figure figure, const Measurements& before, const Measurements& now) {
    if (figure == Figure::Mean || figure == Figure::LiveMean) return mean_noise(*before.heap, *now.heap);
    if (figure != Figure::Peak) return 0;
    return now.heap->whole.peak > before.heap->whole.peak ? peak_noise(*before.heap, *now.heap)
                                                          : peak_noise(*now.heap, *before.heap);
}

}  // namespace heapscope
