#include "analysis/compare/shared_layers.h"

#include <cmath>

#include "analysis/heap/grouping.h"

namespace heapscope {

std::array<Layers, 2> shared_layers(const Heap& before, const Heap& now, const Alignment& alignment, std::size_t top) {
    Bands both = before.bands;
    both.insert(both.end(), now.bands.begin(), now.bands.end());
    const BandMapping keys = map_by_name(both, [&](const Name& name) { return alignment.key_of(name); });
    const auto split = keys.new_ids.begin() + std::ssize(before.bands);
    std::array<BandMapping, 2> mappings{
        {{keys.bands, {keys.new_ids.begin(), split}}, {keys.bands, {split, keys.new_ids.end()}}}};
    const std::vector<BandFigures> old = measure(before, mappings[0]).bands;
    const std::vector<BandFigures> own = measure(now, mappings[1]).bands;

    const auto peak = [&](BandId id) { return std::max(old[id].peak, own[id].peak); };
    const Heap names{.bands = keys.bands};
    std::vector<BandId> chosen = rank_bands(
        names, [&](BandId id) { return 2 * std::max(old[id].mean, own[id].mean) + static_cast<double>(peak(id)); },
        top);
    if (!chosen.empty())
        std::erase_if(chosen, [&, hairline = peak(chosen.front()) / 200](BandId id) { return peak(id) < hairline; });
    // A band that differs between the runs counts as unsteady, and so lies high.
    std::ranges::stable_sort(chosen, {}, [&](BandId id) {
        return std::max(old[id].deviation, own[id].deviation + std::abs(own[id].mean - old[id].mean));
    });

    const BandMapping shown = map_to_kept(keys.bands, chosen);
    for (BandMapping& mapping : mappings) {
        mapping.bands = shown.bands;
        for (BandId& id : mapping.new_ids) id = shown.new_ids[id];
    }
    return {layers_of(with_merged_bands(before, std::move(mappings[0]))),
            layers_of(with_merged_bands(now, std::move(mappings[1])))};
}

}  // namespace heapscope
