#include "hp2ps/plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/heap/grouping.h"

namespace heapscope {
namespace {

/// Plain sums, not weighted by time.
std::vector<double> band_totals(const Heap& heap) {
    std::vector<double> totals(heap.bands.size());
    for (const Census& census : heap.censuses) {
        for (const auto [band, bytes] : census.sizes) totals[band] += static_cast<double>(bytes);
    }
    return totals;
}

/// Not a true variance: the samples that lack a band add nothing to it.
std::vector<double> roughness(const Heap& heap, const std::vector<double>& totals) {
    const auto samples = static_cast<double>(heap.censuses.size() + (heap.opened ? 1 : 0) + (heap.closed ? 1 : 0));
    std::vector<double> squares(heap.bands.size());
    for (const Census& census : heap.censuses) {
        for (const auto [band, bytes] : census.sizes) {
            const double distance = static_cast<double>(bytes) - totals[band] / samples;
            squares[band] += distance * distance;
        }
    }
    return squares;
}

/// From the bottom, without the trace elements. Each sort overrides the one before.
std::vector<BandId> order_bands(const Heap& heap, const Hp2psArguments& arguments,
                                const std::optional<AuxFile>& previous) {
    const std::vector<double> totals = band_totals(heap);
    std::vector<BandId> order = rank_bands(heap, [&](BandId id) { return -totals[id]; });

    const double grand_total = std::reduce(totals.begin(), totals.end());
    double percent = 0;
    const auto first_kept = std::ranges::find_if(
        order, [&](BandId id) { return (percent += 100 * totals[id] / grand_total) >= arguments.trace_percent; });
    order.erase(order.begin(), first_kept);

    if (arguments.by_deviation) {
        const std::vector<double> squares = roughness(heap, totals);
        std::ranges::stable_sort(order, {}, [&](BandId id) { return squares[id]; });
    }
    if (arguments.by_name != Hp2psArguments::NameOrder::None) {
        std::ranges::sort(order, {}, [&](BandId id) { return heap.bands[id].name.label(); });
        if (arguments.by_name == Hp2psArguments::NameOrder::SmallestOnTop) std::ranges::reverse(order);
    }
    if (previous) {
        std::ranges::stable_sort(order, {}, [&](BandId id) {
            const auto known = previous->order.find(heap.bands[id].name.label());
            return known == previous->order.end() ? 0 : known->second;
        });
    }
    return order;
}

void drop_remainder(Heap& heap) {
    if (!heap.has_remainder()) return;
    heap.bands.pop_back();
    for (Census& census : heap.censuses) {
        if (census.sizes.empty() || census.sizes.back().band != heap.bands.size()) continue;
        census.total -= census.sizes.back().bytes;
        census.sizes.pop_back();
    }
}

double area_with_ramps(const Heap& heap) {
    double area = 0;
    std::optional<Seconds> time = heap.opened;
    double height = 0;
    const auto step_to = [&](Seconds next_time, double next_height) {
        if (time) area += (next_time - *time) * (height + next_height) / 2;
        time = next_time;
        height = next_height;
    };
    for (const Census& census : heap.censuses) step_to(census.time, static_cast<double>(census.total));
    if (heap.closed) step_to(*heap.closed, 0);
    return std::floor(area);
}

}  // namespace

Hp2psPlan plan_hp2ps(Heap heap, const Hp2psArguments& arguments, const std::optional<AuxFile>& previous) {
    keep_only(heap, order_bands(heap, arguments, previous));
    drop_remainder(heap);

    const bool has_other = arguments.most_bands != 0 && heap.bands.size() > arguments.most_bands;
    if (has_other) {
        std::vector<BandId> highest;
        std::ranges::copy(heap.bands.ids() | std::views::drop(heap.bands.size() + 1 - arguments.most_bands),
                          std::back_inserter(highest));
        keep_only(heap, highest);
        heap.bands.back().name = Name::of_remainder(heap.bands.back().count(), "OTHER");
    }

    Hp2psPlan plan{.layers = layers_of(heap), .byte_seconds = area_with_ramps(heap)};
    auto& layers = plan.layers.layers;
    if (has_other) std::ranges::rotate(layers, layers.end() - 1);

    const auto& times = plan.layers.times;
    plan.x_start = heap.opened.value_or(times.empty() ? 0 : times.front());
    plan.x_range = std::max(heap.closed.value_or(times.empty() ? plan.x_start : times.back()) - plan.x_start,
                            previous ? previous->x_range : 0);
    plan.y_range = std::max(static_cast<double>(plan.layers.peak), previous ? previous->y_range : 0);
    if (plan.x_range == 0) plan.x_range = 1;
    if (plan.y_range == 0) plan.y_range = 1;
    return plan;
}

}  // namespace heapscope
