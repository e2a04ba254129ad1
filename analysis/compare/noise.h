// The noise model: how far a figure of some runs lies from that of their baselines, and how surely.
#pragma once

#include <algorithm>
#include <span>

#include "analysis/compare/measurements.h"
#include "analysis/compare/policy.h"

namespace heapscope {

/// Of some runs against some baselines.
struct Difference {
    double before = 0;              // the median of the baselines
    double now = 0;                 // the median of the runs
    std::vector<double> baselines;  // in rising order
    double lowest_run = 0;
    /// The differences that would be no surprise between runs of one program.
    double sampling_noise = 0;  // from when the censuses fell
    double spread_noise = 0;    // from how the runs on one side differ

    Difference() = default;
    /// `sampling` is the noise between one run and one baseline.
    Difference(std::vector<double> old_values, std::vector<double> new_values, double sampling = 0);

    [[nodiscard]] double amount() const { return now - before; }
    [[nodiscard]] double noise() const { return std::max(sampling_noise, spread_noise); }
};

enum class Excess : std::uint8_t {
    None,
    Sure,
    WithinSampling,  // past the margin, by what more censuses might undo
    WithinSpread,    // some baselines allow it and some do not
};

/// Noise never widens the margin: it only leaves an excess unsure.
[[nodiscard]] Excess excess_over(const Difference& difference, double margin);

/// How far this figure may differ between these two runs only because of when their censuses fell.
[[nodiscard]] double sampling_noise(Figure figure, const Measurements& before, const Measurements& now);

}  // namespace heapscope
