#include "analysis/leaks/build_up.h"

#include <algorithm>
#include <numeric>

#include "analysis/leaks/thresholds.h"
#include "analysis/statistics.h"

namespace heapscope {
namespace {

/// The size that the heap rests at for a fifth of its points, if there is one, and else its lowest.
double base_of(std::vector<double> totals) {
    totals.pop_back();  // the program may have let go of everything
    std::ranges::sort(totals);
    const double resting = totals[3 * totals.size() / 10];
    return resting - totals[totals.size() / 10] < threshold::resting * totals.back() ? resting : totals.front();
}

/// The highest size that two points out of three in a row reach, which a spike does not.
double highest_held(const std::vector<double>& totals) {
    double highest = 0;
    for (std::size_t i = 2; i < totals.size(); ++i)
        highest = std::max(highest, median_of({totals[i - 2], totals[i - 1], totals[i]}));
    return highest;
}

double sum_of_falls(const Floor& floor) {
    double falls = 0;
    for (std::size_t i = 1; i < floor.sizes.size(); ++i) falls += std::max(0.0, floor.sizes[i - 1] - floor.sizes[i]);
    return falls;
}

/// Whether a few bands are nearly all of the heap at each moment. They may be others as the chain is forced.
bool is_of_one_structure(const HeapSeries& heap, const BuildUp& build_up) {
    double largest = 0;
    double whole = 0;
    for (std::size_t i = build_up.rise.first; i < build_up.end; ++i) {
        std::vector<double> sizes;
        for (const std::vector<double>& band : heap.sizes) sizes.push_back(band[i]);
        keep_top(sizes, threshold::classic_bands, std::greater{});
        largest += std::reduce(sizes.begin(), sizes.end());
        whole += heap.totals[i];
    }
    return largest >= threshold::classic_share * whole;
}

}  // namespace

std::optional<BuildUp> find_build_up(const HeapSeries& heap) {
    const std::vector<double>& totals = heap.totals;
    const auto top = static_cast<std::size_t>(std::ranges::max_element(totals) - totals.begin());
    const double base = base_of(totals);
    const double height = totals[top] - base;
    if (totals[top] < threshold::build_up_height * base || height < threshold::build_up_bytes) return std::nullopt;

    const double foot = base + threshold::build_up_foot * height;
    std::size_t first = top;
    std::size_t end = top + 1;
    while (first > 0 && totals[first] > foot) --first;
    while (end < totals.size() && totals[end] > foot) ++end;
    const auto is_high = [&](double total) { return total > base + height / 2; };
    const Series all = heap.total();
    const bool is_alone = std::ranges::none_of(all.between(0, first).sizes, is_high) &&
                          std::ranges::none_of(all.from(end).sizes, is_high) &&
                          sum_of_falls(floor_of(all, threshold::blocks.front())) < threshold::build_up_falls * height;
    // A heap that is at its height early and stays there has only warmed up, and a hump of a few points is a spike.
    const bool is_pointed = median_of(totals) - base < threshold::build_up_median * (highest_held(totals) - base);
    if (!is_alone || !is_pointed || std::ranges::count_if(totals, is_high) < 3) return std::nullopt;

    std::size_t start = first;
    while (start > 0 && totals[start - 1] < totals[start]) --start;
    BuildUp build_up{{start, top, totals[start], totals[top] - totals[start]}, end};
    const double length = heap.positions[std::min(end, totals.size() - 1)] - heap.positions[first];
    build_up.is_classic = !is_high(totals.back()) && length >= threshold::classic_length &&
                          heap.positions[top] >= threshold::classic_rise && is_of_one_structure(heap, build_up);
    return build_up;
}

}  // namespace heapscope
