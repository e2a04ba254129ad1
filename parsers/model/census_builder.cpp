#include "parsers/model/census_builder.h"

namespace heapscope {

void merge_bands(Heap& heap, std::vector<Band> bands, const std::vector<BandId>& new_ids) {
    CensusBuilder builder;
    for (Census& census : heap.censuses) {
        for (const auto [band, bytes] : census.sizes) builder.add(new_ids[band], static_cast<std::uint64_t>(bytes));
        census = builder.take(census.time);
    }
    heap.bands = std::move(bands);
}

void drop_unused_bands(Heap& heap) {
    std::vector<BandId> new_ids(heap.bands.size(), no_id);
    std::vector<Band> used;
    for (Census& census : heap.censuses) {
        for (BandSize& size : census.sizes) {
            BandId& id = new_ids[size.band];
            if (id == no_id) {
                id = static_cast<BandId>(used.size());
                used.push_back(std::move(heap.bands[size.band]));
            }
            size.band = id;
        }
    }
    heap.bands = std::move(used);
}

}  // namespace heapscope
