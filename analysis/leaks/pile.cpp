#include "analysis/leaks/pile.h"

#include <algorithm>
#include <cmath>

namespace heapscope {

std::optional<Pile> find_pile(Series totals) {
    constexpr double least_height = 1 << 20;
    constexpr double edge = 0.05;  // of the run: every program is small while it starts and while it exits
    const auto [places, sizes] = totals;
    const auto top = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
    const double peak = sizes[top];
    const auto share_above = [&](double level) {
        constexpr int probes = 100;
        int above = 0;
        for (int i = 0; i < probes; ++i) above += size_at(totals, (i + 0.5) / probes) > level ? 1 : 0;
        return static_cast<double>(above) / probes;
    };

    // A flat top between a low first and last census is a steady heap, unless it was let go well before the exit.
    const bool flat_topped = share_above(0.75 * peak) > 0.45;
    const double base = std::max(size_at(totals, edge), flat_topped ? sizes[1] : 0);
    const double end = flat_topped ? std::max(size_at(totals, 1 - edge), sizes[sizes.size() - 2]) : sizes.back();
    if (peak < 2.5 * std::max(base, end) || peak - base < least_height) return std::nullopt;

    // One pile: most of the run lies in one stretch well above the base, which goes up and down only once or twice.
    const double foot = base + 0.1 * (peak - base);
    std::size_t first = top;
    std::size_t last = top;
    while (first > 0 && sizes[first] > foot) --first;
    while (last + 1 < sizes.size() && sizes[last] > foot) ++last;
    double travel = 0;
    for (std::size_t i = first; i < last; ++i) travel += std::abs(sizes[i + 1] - sizes[i]);
    if (places[last] - places[first] < 0.55 || share_above(base + 0.2 * (peak - base)) < 0.5 ||
        travel > 4 * (peak - base))
        return std::nullopt;

    // What only rises until the exit is a leak or a cache, and the trend test tells those apart.
    double given_back = 0;
    for (std::size_t i = first; i < top; ++i) given_back += std::max(0.0, sizes[i] - sizes[i + 1]);
    if (places[top] >= 0.8 && (given_back < 0.3 * (peak - base) || flat_topped) && size_at(totals, 0.9) > peak / 2)
        return std::nullopt;

    while (first > 0 && sizes[first - 1] < sizes[first] && sizes[first] > base) --first;
    return Pile{first, top, base, peak - base};
}

}  // namespace heapscope
