#include "analysis/heap/summary.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/heap/grouping.h"

namespace heapscope {
namespace {

template <class Amount>
void add_shares(std::vector<BandSummary>& rows, double total, Amount amount) {
    double running = 0;
    for (BandSummary& row : rows) {
        row.share = total > 0 ? static_cast<double>(row.figures.*amount) / total : 0;
        row.running_share = std::min(running += row.share, 1.0);
    }
}

std::vector<BandId> rank_by_area(const Heap& heap, const HeapFigures& figures, std::size_t top) {
    return rank_bands(heap, [&](BandId id) { return std::pair(figures.bands[id].mean, figures.bands[id].peak); }, top);
}

std::vector<BandSummary> bands_at_peak(const Heap& heap, const HeapFigures& figures, std::size_t top) {
    const auto size = [&](BandId id) { return figures.bands[id].at_heap_peak; };
    std::vector<BandSummary> rows;
    Bytes rest = figures.peak;
    std::size_t others = 0;
    for (const BandId id : heap.bands.ids()) others += size(id) > 0 ? heap.bands[id].count() : 0;
    for (const BandId id : rank_bands(heap, size, top)) {
        if (size(id) == 0) break;
        rows.push_back({heap.bands[id], figures.bands[id]});
        rest -= size(id);
        --others;
    }
    if (others > 0) rows.push_back({{Name::of_remainder(others)}, {.at_heap_peak = rest}});
    add_shares(rows, static_cast<double>(figures.peak), &BandFigures::at_heap_peak);
    return rows;
}

}  // namespace

HeapSummary heap_overview(const Heap& heap, const HeapFigures& figures, double pareto_target) {
    HeapSummary summary{
        .breakdown = heap.breakdown, .clock = heap.clock, .censuses = heap.censuses.size(), .figures = figures};
    const auto& all = summary.figures.bands;
    const auto ranking = rank_by_area(heap, summary.figures, 0);
    summary.band_count = ranking.size();
    summary.filtered = ranking.size() < heap.bands.size();

    std::vector<double> means;
    for (const BandId id : ranking) means.push_back(all[id].mean);
    summary.pareto = find_pareto(means, std::reduce(means.begin(), means.end()), pareto_target);
    for (std::size_t i = 0; i < summary.pareto.count; ++i)
        summary.pareto_bands.push_back(heap.bands[ranking[i]].name.label());
    return summary;
}

HeapSummary summarise_heap(const Heap& heap, const HeapFigures& figures, std::optional<std::size_t> top,
                           double pareto_target) {
    HeapSummary summary = heap_overview(heap, figures, pareto_target);
    summary.last_retainers = first_of(heap.last_retainers, top.value_or(10));
    summary.at_peak = bands_at_peak(heap, figures, top.value_or(5));

    Heap listed = with_only(heap, rank_by_area(heap, figures, top.value_or(rows_for(summary.pareto))));
    const HeapFigures listed_figures = measure(listed);
    auto lines = sparklines(listed, 16);
    for (const BandId id : listed.bands.ids())
        summary.bands.push_back({.band = std::move(listed.bands[id]),
                                 .figures = listed_figures.bands[id],
                                 .sparkline = std::move(lines[id])});
    add_shares(summary.bands, figures.mean, &BandFigures::mean);
    return summary;
}

std::vector<std::vector<double>> sparklines(const Heap& heap, std::size_t points) {
    const auto& censuses = heap.censuses;
    const Seconds duration = censuses.empty() ? 0 : censuses.back().time - censuses.front().time;
    const std::size_t count = duration > 0 ? points : 0;
    std::vector lines(heap.bands.size(), std::vector<double>(count));
    if (count == 0) return lines;

    std::vector<std::size_t> measured;  // the points that hold a census, which the first and last always do
    for (const Census& census : censuses) {
        const auto point = static_cast<std::size_t>(
            std::lround((census.time - censuses.front().time) / duration * static_cast<double>(count - 1)));
        if (measured.empty() || measured.back() != point) measured.push_back(point);
        for (const auto [band, bytes] : census.sizes)
            lines[band][point] = std::max(lines[band][point], static_cast<double>(bytes));
    }
    for (std::size_t i = 1; i < measured.size(); ++i) {
        const std::size_t from = measured[i - 1];
        const std::size_t to = measured[i];
        for (std::size_t point = from + 1; point < to; ++point) {
            const double way = static_cast<double>(point - from) / static_cast<double>(to - from);
            for (auto& sparkline : lines) sparkline[point] = std::lerp(sparkline[from], sparkline[to], way);
        }
    }
    return lines;
}

}  // namespace heapscope
