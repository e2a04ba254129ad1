#include "parsers/model/census_builder.h"

#include <utility>

namespace heapscope {

Census CensusBuilder::merged(const Census& census, const std::vector<BandId>& new_ids) {
    // Whether a band is new here is unpredictable, so it moves a counter instead of choosing a branch.

    sizes_.resize(census.sizes.size() + 1);
    std::size_t count = 0;
    for (const auto [band, bytes] : census.sizes) {
        const BandId id = new_ids[band];
        if (id >= sums_.size()) [[unlikely]]
            sums_.resize(id + 1);
        sizes_[count].band = id;
        count += static_cast<std::size_t>(sums_[id] == 0) & static_cast<std::size_t>(bytes > 0);
        sums_[id] += bytes;
    }
    sizes_.resize(count);
    for (BandSize& size : sizes_) size.bytes = std::exchange(sums_[size.band], 0);
    total_ = census.total;
    Census result = take(census.time);
    result.mutator_time = census.mutator_time;
    return result;
}

void merge_bands(Heap& heap, BandMapping mapping) {
    CensusBuilder builder;
    for (Census& census : heap.censuses) census = builder.merged(census, mapping.new_ids);
    heap.bands = std::move(mapping.bands);
}

Heap with_merged_bands(const Heap& heap, BandMapping mapping) {
    Heap result = heap.with_bands(std::move(mapping.bands));
    CensusBuilder builder;
    for (const Census& census : heap.censuses) result.censuses.push_back(builder.merged(census, mapping.new_ids));
    return result;
}

std::vector<BandId> drop_unused_bands(Heap& heap) {
    std::vector<BandId> new_ids(heap.bands.size());
    std::vector<BandId> old_ids;
    Bands used;
    for (Census& census : heap.censuses) {
        for (BandSize& size : census.sizes) {
            BandId& id = new_ids[size.band];
            if (id == no_id) id = used.add(std::move(heap.bands[old_ids.emplace_back(size.band)]));
            size.band = id;
        }
    }
    heap.bands = std::move(used);
    return old_ids;
}

}  // namespace heapscope
