// Decides whether one series keeps growing. docs/leaks.md explains the method and its blind spots.
#pragma once

#include <optional>
#include <span>

namespace heapscope {

/// Sizes at places in the run, which rise from 0 to 1.
struct Series {
    std::span<const double> places;
    std::span<const double> sizes;
};

/// A stretch over which a series' floor rises steadily.
struct Trend {
    std::size_t first = 0;
    std::size_t last = 0;
    double from = 0;    // the floor at `first`
    double growth = 0;  // of the floor, up to `last`
    double noise = 0;   // how far sampling alone could move the floor
    double chance = 1;  // that a series with no trend would look so ordered
};

[[nodiscard]] std::optional<Trend> find_trend(Series series, double least_growth);

/// Between the points, on a straight line.
[[nodiscard]] double size_at(Series series, double place);

}  // namespace heapscope
