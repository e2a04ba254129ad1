// Finds the fewest items that explain a given share of a total.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace heapscope {

struct Pareto {
    double target = 0;      // the share that was asked for, in (0, 1]
    std::size_t count = 0;  // so many of the largest items ...
    std::size_t out_of = 0;
    double share = 0;  // ... make up this share
};

/// How many rows a table has by default: the Pareto set, within reason.
[[nodiscard]] inline std::size_t rows_for(const Pareto& pareto) {
    return std::clamp<std::size_t>(pareto.count, 10, 25);
}

/// `amounts` are largest first. If they do not reach the target, all that are above zero count.
[[nodiscard]] inline Pareto find_pareto(std::span<const double> amounts, double total, double target) {
    constexpr double rounding = 1e-12;
    Pareto pareto{.target = target, .out_of = amounts.size()};
    double sum = 0;
    while (pareto.count < amounts.size() && amounts[pareto.count] > 0 && sum < (target - rounding) * total) {
        sum += amounts[pareto.count++];
    }
    pareto.share = total > 0 ? sum / total : 0;
    return pareto;
}

}  // namespace heapscope
