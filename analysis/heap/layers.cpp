#include "analysis/heap/layers.h"

#include <algorithm>
#include <cmath>

#include "parsers/error.h"

namespace heapscope {
namespace {

/// All that the layers leave of each census's total.
Layer remainder_of(const Heap& heap, const Layers& layers) {
    std::size_t count = 0;
    for (const Band& band : heap.bands) count += band.count();
    Layer rest{.band = {Name::of_remainder(count - layers.layers.size())}, .sizes = totals_of(heap)};
    for (const Layer& layer : layers.layers)
        std::ranges::transform(rest.sizes, layer.sizes, rest.sizes.begin(), std::minus{});

    Heap alone = heap.with_bands({rest.band});
    for (const Census& census : heap.censuses) {
        const BandSize size{BandId(0), static_cast<Bytes>(rest.sizes[alone.censuses.size()])};
        alone.censuses.push_back({census.time, census.total, {size}, census.mutator_time});
    }
    rest.figures = measure(alone).bands.front();
    return rest;
}

/// The remainder goes to the bottom or the top, whichever it is more like.
void sort_layers(std::vector<Layer>& layers, LayerOrder order) {
    std::ranges::stable_sort(layers, [order](const Layer& a, const Layer& b) {
        switch (order) {
            case LayerOrder::Steady: return a.figures.deviation < b.figures.deviation;
            case LayerOrder::Size: return a.figures.mean > b.figures.mean;
            case LayerOrder::Peak: return a.figures.peak > b.figures.peak;
            case LayerOrder::Name: break;
        }
        return a.band.name.text() > b.band.name.text();
    });
    const auto rest = std::ranges::find_if(layers, [](const Layer& layer) { return layer.band.name.is_remainder(); });
    if (rest == layers.end()) return;
    // It may lie low only if it would not visibly tilt the bands above it.
    const bool calm = order == LayerOrder::Steady && rest->figures.deviation < 0.05 * layers.back().figures.deviation;
    if (calm) {
        std::rotate(layers.begin(), rest, rest + 1);
    } else {
        std::rotate(rest, rest + 1, layers.end());
    }
}

}  // namespace

Layers layers_of(const Heap& heap) {
    std::vector<BandId> all;
    std::ranges::copy(heap.bands.ids(), std::back_inserter(all));
    return layers_of(heap, measure(heap), all);
}

Layers layers_of(const Heap& heap, const HeapFigures& figures, std::span<const BandId> bands) {
    constexpr std::size_t most_points = 100'000'000;
    if (bands.size() * heap.censuses.size() > most_points) {
        throw Error("{} bands over {} censuses are too many to draw; ask for at most {} bands", bands.size(),
                    heap.censuses.size(), most_points / heap.censuses.size() - 1);
    }
    Layers result{.clock = heap.clock, .peak = figures.peak};
    std::vector<std::uint32_t> indices(heap.bands.size(), no_id);
    for (const BandId id : bands) {
        indices[id] = static_cast<std::uint32_t>(result.layers.size());
        result.layers.push_back({id, heap.bands[id], figures.bands[id], std::vector<double>(heap.censuses.size())});
    }
    for (const Census& census : heap.censuses) {
        for (const auto [band, bytes] : census.sizes) {
            if (indices[band] != no_id)
                result.layers[indices[band]].sizes[result.times.size()] = static_cast<double>(bytes);
        }
        result.times.push_back(census.time);
    }
    return result;
}

std::vector<double> totals_of(const Heap& heap) {
    std::vector<double> totals;
    for (const Census& census : heap.censuses) totals.push_back(static_cast<double>(census.total));
    return totals;
}

std::vector<double> totals_of(const Heap& heap, std::span<const BandId> bands) {
    std::vector<Bytes> counted(heap.bands.size());
    for (const BandId id : bands) counted[id] = 1;
    std::vector<double> totals;
    for (const Census& census : heap.censuses) {
        Bytes sum = 0;
        for (const auto [band, bytes] : census.sizes) sum += counted[band] * bytes;
        totals.push_back(static_cast<double>(sum));
    }
    return totals;
}

std::vector<BandId> rank_by_importance(const Heap& heap, const HeapFigures& figures, std::size_t top) {
    const auto importance = [&](BandId id) {
        const BandFigures& band = figures.bands[id];
        return band.mean / std::max(figures.mean, 1.0) +
               static_cast<double>(band.peak) / std::max(static_cast<double>(figures.peak), 1.0);
    };
    return rank_bands(heap, importance, top);
}

Layers choose_layers(const Heap& heap, const HeapFigures& figures, std::optional<std::size_t> top, LayerOrder order) {
    std::vector<BandId> chosen = rank_by_importance(heap, figures, top.value_or(15));
    if (!top && !chosen.empty()) {
        const Bytes hairline = figures.bands[chosen.front()].peak / 200;
        const auto invisible = [&](BandId id) { return figures.bands[id].peak < hairline; };
        if (heap.bands.size() > chosen.size() || std::ranges::count_if(chosen, invisible) > 1)
            std::erase_if(chosen, invisible);
    }
    Layers result = layers_of(heap, figures, chosen);
    if (chosen.size() < heap.bands.size()) result.layers.push_back(remainder_of(heap, result));
    sort_layers(result.layers, order);
    return result;
}

}  // namespace heapscope
