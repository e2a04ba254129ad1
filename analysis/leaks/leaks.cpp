#include "analysis/leaks/leaks.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "analysis/leaks/cells.h"
#include "analysis/leaks/pile.h"
#include "analysis/stable_key.h"

namespace heapscope {
namespace {

constexpr double least_bytes = 4096;
constexpr double least_share_of_heap = 0.003;

struct Grower {
    std::size_t row;
    Trend trend;
};

/// Pearson's, over a trend's stretch.
double correlation(const std::vector<double>& a, const std::vector<double>& b, const Trend& over) {
    const auto count = static_cast<double>(over.last - over.first + 1);
    double mean_a = 0;
    double mean_b = 0;
    for (std::size_t i = over.first; i <= over.last; ++i) {
        mean_a += a[i] / count;
        mean_b += b[i] / count;
    }
    double together = 0;
    double spread_a = 0;
    double spread_b = 0;
    for (std::size_t i = over.first; i <= over.last; ++i) {
        together += (a[i] - mean_a) * (b[i] - mean_b);
        spread_a += (a[i] - mean_a) * (a[i] - mean_a);
        spread_b += (b[i] - mean_b) * (b[i] - mean_b);
    }
    return spread_a * spread_b > 0 ? together / std::sqrt(spread_a * spread_b) : 0;
}

bool in_step(const Cells& cells, const Grower& a, const Grower& b) {
    const bool start_together = std::abs(cells.places[a.trend.first] - cells.places[b.trend.first]) < 0.2;
    const Trend shared{.first = std::max(a.trend.first, b.trend.first), .last = std::min(a.trend.last, b.trend.last)};
    return start_together && shared.first < shared.last &&
           correlation(cells.sizes[a.row], cells.sizes[b.row], shared) > 0.98;
}

/// Data that only changes its form, as thunks do when they are forced, shrinks one band as it grows another.
bool is_conversion(const Cells& cells, const Grower& leader, double growth) {
    double shrinkage = 0;
    for (const auto& sizes : cells.sizes) {
        const double fall = sizes[leader.trend.first] - sizes[leader.trend.last];
        if (fall > 0.01 * growth && correlation(sizes, cells.sizes[leader.row], leader.trend) < -0.9) shrinkage += fall;
    }
    return shrinkage > 0.8 * growth && shrinkage < 3 * growth;
}

Leak leak_of(LeakKind kind, const Cells& cells, const Trend& trend) {
    const bool clear = trend.growth >= 6 * trend.noise;
    const bool long_lasting = cells.places[trend.last] - cells.places[trend.first] >= 0.5;
    return {.kind = kind,
            .from = trend.from,
            .growth = trend.growth,
            .since = cells.times[trend.first],
            .until = cells.times[trend.last],
            .confidence = trend.chance < 0.001 && clear && long_lasting ? Confidence::High
                          : trend.chance < 0.01                         ? Confidence::Medium
                                                                        : Confidence::Low,
            .chance = trend.chance};
}

/// The bands that gained a noticeable part of `growth` between two cells, largest first. There is always one.
std::vector<Suspect> gainers(const Cells& cells, std::size_t first, std::size_t last, double growth) {
    std::vector<Suspect> suspects;
    for (std::size_t row = 0; row < cells.bands.size(); ++row)
        suspects.push_back({cells.bands[row], cells.sizes[row][last] - cells.sizes[row][first]});
    std::ranges::stable_sort(suspects, std::greater{}, &Suspect::growth);
    while (suspects.size() > 1 && suspects.back().growth < 0.05 * growth) suspects.pop_back();
    return suspects;
}

/// The bands that make up a noticeable part of the pile's area, largest first, each with its own highest gain.
std::vector<Suspect> pile_makers(const Cells& cells, const Pile& pile) {
    std::vector<std::pair<double, Suspect>> areas;
    for (std::size_t row = 0; row < cells.bands.size(); ++row) {
        const std::vector<double>& sizes = cells.sizes[row];
        double area = 0;
        for (std::size_t i = pile.first + 1; i < sizes.size(); ++i)
            area += (sizes[i] - sizes[pile.first]) * (cells.places[i] - cells.places[i - 1]);
        areas.emplace_back(area, Suspect{cells.bands[row], std::ranges::max(sizes) - sizes[pile.first]});
    }
    std::ranges::stable_sort(areas, std::greater{}, [](const auto& entry) { return entry.first; });
    std::vector<Suspect> suspects;
    for (const auto& [area, suspect] : areas) {
        if (suspects.empty() || area > areas.front().first / 10) suspects.push_back(suspect);
    }
    return suspects;
}

std::vector<Leak> growing_bands(const Cells& cells, double least_growth) {
    std::vector<Grower> growers;
    for (std::size_t row = 0; row < cells.bands.size(); ++row) {
        if (const auto trend = find_trend(cells.series(row), least_growth)) growers.push_back({row, *trend});
    }
    std::ranges::stable_sort(growers, std::greater{}, [](const Grower& grower) { return grower.trend.growth; });

    std::vector<Leak> leaks;
    while (!growers.empty()) {
        const Grower leader = growers.front();
        Leak leak = leak_of(LeakKind::Growth, cells, leader.trend);
        leak.growth = leak.from = 0;
        std::erase_if(growers, [&](const Grower& grower) {
            if (grower.row != leader.row && !in_step(cells, leader, grower)) return false;
            leak.suspects.push_back({cells.bands[grower.row], grower.trend.growth});
            leak.from += grower.trend.from;
            leak.growth += grower.trend.growth;
            return true;
        });
        if (!is_conversion(cells, leader, leak.growth)) leaks.push_back(std::move(leak));
    }
    return leaks;
}

/// Growth of the total counts only if it is in no band alone: a band that holds most of it has had its own test.
void add_spread(const Cells& cells, const Trend& trend, std::vector<Leak>& leaks) {
    Leak spread = leak_of(LeakKind::Spread, cells, trend);
    spread.suspects = gainers(cells, trend.first, trend.last, trend.growth);
    double explained = 0;
    for (const Leak& leak : leaks) explained += leak.growth;
    if (explained < trend.growth / 4 && spread.suspects.front().growth < 0.4 * trend.growth)
        leaks.push_back(std::move(spread));
}

/// A handful of sizes that end higher than they begin show no trend, and do not clear the program either.
bool is_doubtful(const Cells& cells) {
    const std::span totals = std::span(cells.totals).subspan(1);
    const auto sum = [](std::span<const double> sizes) { return std::reduce(sizes.begin(), sizes.end()); };
    return cells.totals.size() < 2 * fewest_censuses_for_leaks &&
           sum(totals.last(totals.size() / 2)) > 1.25 * sum(totals.first(totals.size() / 2));
}

void add_build_up(const Cells& cells, std::vector<Leak>& leaks) {
    const auto pile = find_pile({cells.places, cells.totals});
    // Growth that lasts until the exit is a pile too, and has been reported already.
    if (!pile || std::ranges::any_of(leaks, [&](const Leak& leak) {
            return leak.growth >= pile->height / 2 && cells.places[pile->top] >= 0.8;
        }))
        return;
    Leak leak{.kind = LeakKind::BuildUp,
              .suspects = pile_makers(cells, *pile),
              .from = pile->base,
              .growth = pile->height,
              .since = cells.times[pile->first],
              .until = cells.times[pile->top],
              .confidence = cells.places.size() >= 20 ? Confidence::High : Confidence::Medium};
    // A band that is to blame for the pile is not reported a second time for growing.
    std::erase_if(leaks, [&](const Leak& other) {
        return std::ranges::count(leak.suspects, other.suspects.front().band, &Suspect::band) > 0;
    });
    leaks.push_back(std::move(leak));
}

}  // namespace

LeakReport find_leaks(const Heap& heap, const HeapFigures& figures) {
    if (heap.censuses.size() < fewest_censuses_for_leaks || heap.is_all_filtered_out()) return {};
    LeakReport report{.least_growth = std::max(least_bytes, least_share_of_heap * figures.mean),
                      .mean_heap = figures.mean};
    const Cells cells = cells_of(heap, figures, report.least_growth / 16);
    report.can_tell = cells.places.size() >= fewest_censuses_for_leaks;
    if (!report.can_tell) return report;

    report.leaks = growing_bands(cells, report.least_growth);
    if (!cells.bands.empty()) {
        add_build_up(cells, report.leaks);
        // A total is a mix of many courses, so it must grow by more before that means anything.
        const auto trend = find_trend({cells.places, cells.totals}, std::max(report.least_growth, 0.1 * figures.mean));
        if (trend) add_spread(cells, *trend, report.leaks);
    }
    for (Leak& leak : report.leaks)
        put_named_first(leak.suspects, &Suspect::growth,
                        [&](const Suspect& suspect) { return heap.bands[suspect.band].name; });
    std::ranges::stable_sort(report.leaks, std::greater{}, &Leak::growth);
    report.can_tell = !report.leaks.empty() || !is_doubtful(cells);
    return report;
}

}  // namespace heapscope
