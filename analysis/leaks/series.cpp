#include "analysis/leaks/series.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "analysis/leaks/thresholds.h"
#include "parsers/band_names.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Where each census lies in the program's work. GHC 7's clock gives many censuses one time; those go by their order.
std::vector<double> census_positions(const std::vector<Census>& censuses, std::span<const double> allocated) {
    const auto work = [&](std::size_t i) { return allocated.empty() ? censuses[i].running_time() : allocated[i]; };
    std::vector<double> positions;
    std::size_t ties = 0;
    for (std::size_t i = 0; i < censuses.size(); ++i) {
        const double worked = work(i) - work(0);
        const bool tied = !positions.empty() && worked <= positions.back();
        positions.push_back(tied ? positions.back() : worked);
        ties += tied ? 1 : 0;
    }
    if (2 * ties >= censuses.size()) std::iota(positions.begin(), positions.end(), 0.0);
    for (const double whole = positions.back(); double& position : positions) position /= whole;
    return positions;
}

/// One bad stretch would be its block's floor. A dip far deeper than any other is no trough of a batch, and is bridged.
void bridge_lone_dip(std::vector<double>& sizes) {
    const auto width =
        static_cast<std::size_t>(std::clamp(threshold::dip_length * static_cast<double>(sizes.size()), 1.0, 12.0));
    std::vector<double> depths(sizes.size());
    for (std::size_t i = 1; i + 1 < sizes.size(); ++i) {
        const std::span before = std::span(sizes).first(i).last(std::min(i, width));
        const std::span after = std::span(sizes).subspan(i + 1, std::min(sizes.size() - i - 1, width));
        depths[i] = std::max(0.0, std::min(std::ranges::max(before), std::ranges::max(after)) - sizes[i]);
    }
    const auto deepest = std::ranges::max_element(depths);
    const auto is_deep = [&](double depth) { return threshold::lone_dip * depth > *deepest; };
    const auto first = std::ranges::find_if(depths, is_deep);
    const auto end = std::find_if_not(first, depths.end(), is_deep);
    if (end - first > static_cast<std::ptrdiff_t>(width) || std::any_of(end, depths.end(), is_deep)) return;
    const auto start = sizes.begin() + (first - depths.begin());
    std::transform(first, end, start, start, std::plus{});
}

/// A census also counts the weak pointers that it has just found dead, with their finalisers. There are more of those
/// the longer it was since the last census. Weak pointers that do leak show as WEAK.
bool awaits_finalising(const Band& band) {
    return contains(band.name.text(), "DEAD_WEAK") || is_c_finaliser_list(band.name);
}

}  // namespace

std::size_t Series::index_of(double position) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(positions, position) - positions.begin());
}

std::size_t Series::warm_index() const {
    const std::size_t wanted = std::min(size(), threshold::censuses_to_clear - 2);
    return std::min(index_of(threshold::warm_up * positions.back()), size() - wanted);
}

Floor floor_of(Series series, std::size_t blocks) {
    blocks = std::min(blocks, series.size());
    Floor floor;
    floor.positions.reserve(blocks);
    floor.sizes.reserve(blocks);
    for (std::size_t i = 0; i < blocks; ++i) {
        const Series block = series.between(i * series.size() / blocks, (i + 1) * series.size() / blocks);
        const auto lowest = std::ranges::min_element(block.sizes);
        floor.positions.push_back(*(block.positions.begin() + (lowest - block.sizes.begin())));
        floor.sizes.push_back(*lowest);
    }
    return floor;
}

HeapSeries series_of(const Heap& heap, const HeapFigures& figures, std::span<const double> allocated,
                     double least_peak) {
    constexpr std::size_t most_points = 240;
    constexpr std::size_t most_bands = 4000;
    HeapSeries series{.bands = rank_bands(heap, [&](BandId id) { return figures.bands[id].mean; }, most_bands)};
    std::vector<char> is_set_aside(heap.bands.size());
    if (heap.has_remainder()) is_set_aside.back() = 1;
    for (const BandId id : series.bands) is_set_aside[id] = awaits_finalising(heap.bands[id]) ? 1 : 0;
    std::erase_if(series.bands, [&](BandId id) { return is_set_aside[id] != 0; });
    // A few are kept however small they are, since growth of the whole heap must be put down to some.
    const auto small = std::ranges::remove_if(
        series.bands.begin() + std::min<std::ptrdiff_t>(threshold::classic_bands, std::ssize(series.bands)),
        series.bands.end(), [&](BandId id) { return static_cast<double>(figures.bands[id].peak) < least_peak; });
    series.bands.erase(small.begin(), small.end());
    series.sizes.resize(series.bands.size());
    for (std::vector<double>& sizes : series.sizes) sizes.reserve(std::min(heap.censuses.size(), most_points + 1));

    // Bands that are not judged share one spare row, which saves a test for every entry of every census.
    const auto spare = static_cast<std::uint32_t>(series.bands.size());
    std::vector<std::uint32_t> rows(heap.bands.size(), spare);
    for (std::uint32_t row = 0; row < spare; ++row) rows[series.bands[row]] = row;
    struct Low {
        Bytes bytes = INT64_MAX;
        std::size_t seen = 0;
    };
    std::vector<Low> lows(spare + 1);

    const std::vector<double> positions = census_positions(heap.censuses, allocated);
    // Censuses that lie close together make one point, unless there are none to spare.
    const double closeness = positions.size() > threshold::blocks.front() ? 1.0 / most_points : 1e-9;
    for (std::size_t first = 0, end = 0; first < positions.size(); first = end) {
        Bytes lowest_total = INT64_MAX;
        for (; end < positions.size() && positions[end] < positions[first] + closeness; ++end) {
            Bytes total = heap.censuses[end].total;
            for (const BandSize& size : heap.censuses[end].sizes) {
                if (is_set_aside[size.band] != 0) total -= size.bytes;
                Low& low = lows[rows[size.band]];
                low.bytes = std::min(low.bytes, size.bytes);
                ++low.seen;
            }
            lowest_total = std::min(lowest_total, total);
        }
        series.positions.push_back(positions[first]);
        series.times.push_back(heap.censuses[first].time);
        series.totals.push_back(static_cast<double>(lowest_total));
        for (std::uint32_t row = 0; row < spare; ++row) {
            const Low low = std::exchange(lows[row], {});
            series.sizes[row].push_back(low.seen == end - first ? static_cast<double>(low.bytes) : 0);
        }
    }
    for (std::vector<double>& sizes : series.sizes) bridge_lone_dip(sizes);
    bridge_lone_dip(series.totals);
    return series;
}

}  // namespace heapscope
