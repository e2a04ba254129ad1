#include "analysis/leaks/cells.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace heapscope {
namespace {

/// Where each census lies in the program's work. Pauses do not count, since they lengthen as the heap grows and would
/// stretch whatever is large. GHC 7's clock gives many censuses one time; those are placed by their order.
std::vector<double> census_places(const std::vector<Census>& censuses) {
    std::vector<double> places;
    std::size_t ties = 0;
    for (const Census& census : censuses) {
        const Seconds worked = census.running_time() - censuses.front().running_time();
        const bool tied = !places.empty() && worked <= places.back();
        places.push_back(tied ? places.back() : worked);
        ties += tied ? 1 : 0;
    }
    if (2 * ties >= censuses.size()) std::iota(places.begin(), places.end(), 0.0);
    for (const double whole = places.back(); double& place : places) place /= whole;
    return places;
}

}  // namespace

Cells cells_of(const Heap& heap, const HeapFigures& figures, double least_peak) {
    constexpr double most_cells = 240;
    constexpr std::size_t most_bands = 4000;
    Cells cells{.bands = rank_bands(heap, [&](BandId id) { return figures.bands[id].mean; }, most_bands)};
    std::erase_if(cells.bands, [&](BandId id) { return static_cast<double>(figures.bands[id].peak) < least_peak; });
    cells.sizes.resize(cells.bands.size());

    // Bands that are not judged share one spare row, which saves a test for every entry of every census.
    const auto spare = static_cast<std::uint32_t>(cells.bands.size());
    std::vector<std::uint32_t> rows(heap.bands.size(), spare);
    for (std::uint32_t row = 0; row < spare; ++row) rows[cells.bands[row]] = row;
    struct Low {
        Bytes bytes = INT64_MAX;
        std::size_t seen = 0;
    };
    std::vector<Low> lows(spare + 1);

    const BandId remainder =
        !heap.bands.empty() && heap.bands.back().name.is_remainder() ? BandId(heap.bands.size() - 1) : BandId();
    const std::vector<double> places = census_places(heap.censuses);
    for (std::size_t first = 0, end = 0; first < places.size(); first = end) {
        Bytes lowest_total = INT64_MAX;
        for (; end < places.size() && places[end] < places[first] + 1 / most_cells; ++end) {
            Bytes total = heap.censuses[end].total;
            for (const BandSize& size : heap.censuses[end].sizes) {
                if (size.band == remainder) total -= size.bytes;
                Low& low = lows[rows[size.band]];
                low.bytes = std::min(low.bytes, size.bytes);
                ++low.seen;
            }
            lowest_total = std::min(lowest_total, total);
        }
        cells.places.push_back(places[first]);
        cells.times.push_back(heap.censuses[first].time);
        cells.totals.push_back(static_cast<double>(lowest_total));
        for (std::uint32_t row = 0; row < spare; ++row) {
            const Low low = std::exchange(lows[row], {});
            cells.sizes[row].push_back(low.seen == end - first ? static_cast<double>(low.bytes) : 0);
        }
    }
    return cells;
}

}  // namespace heapscope
