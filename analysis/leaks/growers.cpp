#include "analysis/leaks/growers.h"

#include <algorithm>
#include <numeric>

#include "analysis/leaks/thresholds.h"
#include "analysis/statistics.h"

namespace heapscope {
namespace {

struct TestedBand {
    std::size_t row;
    Series series;
    Trend trend;
    double false_discovery_rate = 1;
};

std::vector<TestedBand> test_bands(const HeapSeries& heap, double heap_size) {
    std::vector<TestedBand> bands;
    std::vector<double> sizes;
    for (std::size_t row = 0; row < heap.bands.size(); ++row) {
        const Series series = heap.band(row);
        const std::span warm = series.from(series.warm_index()).sizes;
        const auto [low, high] = std::ranges::minmax(warm);
        if (high - low <= std::max(threshold::movement * heap_size, threshold::least_bytes / 4)) continue;
        bands.push_back({row, series, trend_of(series)});
        sizes.push_back(std::reduce(warm.begin(), warm.end()));
    }
    if (bands.empty()) return bands;
    // Half of the allowance for false discoveries is shared by size, so that many tiny bands do not hide a large one.
    const double mean_size = std::reduce(sizes.begin(), sizes.end()) / static_cast<double>(sizes.size());
    std::vector<double> p_values;
    for (std::size_t i = 0; i < bands.size(); ++i)
        p_values.push_back(bands[i].trend.p_value * 2 / (1 + sizes[i] / mean_size));
    const std::vector<double> rates = false_discovery_rates(p_values);
    for (std::size_t i = 0; i < bands.size(); ++i) bands[i].false_discovery_rate = rates[i];
    return bands;
}

/// Where warm-up ends, if large caches take longer to fill than is usual.
std::optional<double> long_warm_up(std::span<const TestedBand> bands, double heap_size) {
    double filled = 0;
    const Trend* largest = nullptr;
    for (const TestedBand& band : bands) {
        if (!band.trend.full_at || band.false_discovery_rate >= threshold::weak_evidence) continue;
        filled += band.trend.late_growth;
        if (largest == nullptr || band.trend.late_growth > largest->late_growth) largest = &band.trend;
    }
    return largest != nullptr && filled > threshold::large * heap_size ? largest->full_at : std::nullopt;
}

Confidence confidence_at(double false_discovery_rate) {
    if (false_discovery_rate < threshold::strong_evidence) return Confidence::High;
    return false_discovery_rate < threshold::good_evidence ? Confidence::Medium : Confidence::Low;
}

std::optional<Grower> grower_of(const TestedBand& band, std::optional<double> warm_up, double heap_size) {
    const Trend& trend = band.trend;
    const double rate = band.false_discovery_rate;
    Grower grower{band.row, trend.rise, confidence_at(rate)};
    const bool is_real = rate < threshold::evidence;
    if (is_real && !trend.full_at && (!warm_up || grows_after(band.series, *warm_up))) return grower;
    if (const auto steps = staircase_of(band.series); steps && steps->growth > threshold::staircase * heap_size)
        return Grower{band.row, *steps, Confidence::Medium};

    grower.doubt = is_real || trend.full_at ? Doubt::LevelsOff : Doubt::Chance;
    const double worth_a_mention = is_real ? least_leak(heap_size) : threshold::large * heap_size;
    const bool has_evidence = rate < threshold::weak_evidence || trend.late_growth > threshold::huge * heap_size;
    return has_evidence && trend.late_growth > worth_a_mention ? std::optional(grower) : std::nullopt;
}

/// What the bands that do not grow say against calling `growth` a leak.
Doubt doubt_from_the_rest(std::span<const TestedBand> rest, double growth, double heap_size) {
    double given_back = 0;
    double moved = 0;
    double shrunk = 0;
    for (const TestedBand& band : rest) {
        const Series& all = band.series;
        const std::size_t first = all.warm_index();
        const std::size_t end = std::clamp(all.index_of(threshold::exit), first + 3, all.size() - 1);
        const std::vector<double> thirds = floor_of(all.between(first, end), 3).sizes;
        given_back += std::max(0.0, std::min(thirds[0], thirds[1]) - thirds[2]);
        moved += std::ranges::max(thirds) - std::ranges::min(thirds);
        if (band.trend.falls) shrunk -= band.trend.late_growth;
    }
    if (shrunk > growth / 2) return shrunk < 2 * growth ? Doubt::ChangesForm : Doubt::Phases;
    const bool has_phases = given_back > threshold::large * heap_size ||
                            moved > std::max(threshold::phases * heap_size, threshold::dwarfing * growth);
    return has_phases ? Doubt::Phases : Doubt::None;
}

/// A heap of many kinds of data that is built late and fast, by a program that was never seen to repeat its work.
bool is_built_late(const HeapSeries& heap) {
    const std::size_t warm = heap.total().index_of(threshold::warm_up);
    const auto top = static_cast<std::size_t>(std::ranges::max_element(heap.totals) - heap.totals.begin());
    const auto is_most_of_it = [&](const std::vector<double>& sizes) { return sizes[top] > heap.totals[top] / 2; };
    return warm < threshold::censuses_to_clear &&
           heap.totals[top] > threshold::built_late * heap.totals[std::max<std::size_t>(warm, 1) - 1] &&
           std::ranges::none_of(heap.sizes, is_most_of_it);
}

double sum_of_leaks(std::span<const Grower> growers) {
    double growth = 0;
    for (const Grower& grower : growers) growth += grower.doubt == Doubt::None ? grower.rise.growth : 0;
    return growth;
}

/// Slight growth is a leak only if it is sure and began in warm-up. Any last phase of a program makes a little.
bool matters(std::span<const Grower> growers, const HeapSeries& heap, double heap_size) {
    std::vector<Grower> lasting;
    std::ranges::copy_if(growers, std::back_inserter(lasting), [&](const Grower& grower) {
        return grower.confidence != Confidence::Low && grower.rise.first <= heap.total().warm_index();
    });
    return sum_of_leaks(lasting) >= least_leak(heap_size) ||
           sum_of_leaks(growers) >= std::max(least_leak(heap_size), threshold::late_leak * heap_size);
}

/// Large growth of the whole heap that its bands do not explain, as when each of them grows in its turn.
std::optional<Grower> spread_growth(const HeapSeries& heap, double explained, std::optional<double> warm_up,
                                    double heap_size) {
    const Trend trend = trend_of(heap.total());
    const auto whole = grower_of({heap.bands.size(), heap.total(), trend, trend.p_value}, warm_up, heap_size);
    const bool stands = whole && whole->doubt == Doubt::None && whole->confidence != Confidence::Low &&
                        whole->rise.growth > std::max(threshold::large * heap_size, threshold::dwarfing * explained);
    return stands ? whole : std::nullopt;
}

}  // namespace

double least_leak(double heap_size) { return std::max(threshold::least_bytes, threshold::leak * heap_size); }

std::vector<Grower> find_growers(const HeapSeries& heap, double heap_size) {
    const std::vector<TestedBand> bands = test_bands(heap, heap_size);
    const std::optional<double> warm_up = long_warm_up(bands, heap_size);
    std::vector<Grower> growers;
    std::vector<TestedBand> rest;
    for (const TestedBand& band : bands) {
        const auto grower = grower_of(band, warm_up, heap_size);
        if (grower) growers.push_back(*grower);
        if (!grower || grower->doubt == Doubt::Chance) rest.push_back(band);
    }
    if (const auto spread = spread_growth(heap, sum_of_leaks(growers), warm_up, heap_size)) growers = {*spread};

    const double growth = sum_of_leaks(growers);
    Doubt doubt = Doubt::Trifle;
    if (matters(growers, heap, heap_size))
        doubt = is_built_late(heap) ? Doubt::Phases : doubt_from_the_rest(rest, growth, heap_size);
    for (Grower& grower : growers) {
        if (grower.doubt == Doubt::None) grower.doubt = doubt;
    }
    return growers;
}

}  // namespace heapscope
