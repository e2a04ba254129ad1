// Gathers censuses, adding up a band that is given more than once.
#pragma once

#include <vector>

#include "parsers/limits.h"
#include "parsers/model/heap.h"

namespace heapscope {

class CensusBuilder {
public:
    /// False, with nothing added, when the size or the census's total is too large to be true.
    bool add(BandId band, std::uint64_t size) {
        if (size > static_cast<std::uint64_t>(limits::plausible_bytes - total_)) return false;
        const auto bytes = static_cast<Bytes>(size);
        if (band >= positions_.size()) positions_.resize(band + 1);
        std::uint32_t& position = positions_[band];
        if (position < sizes_.size() && sizes_[position].band == band) {
            sizes_[position].bytes += bytes;
        } else {
            position = static_cast<std::uint32_t>(sizes_.size());
            sizes_.push_back({band, bytes});
        }
        total_ += bytes;
        return true;
    }

    /// The census so far. The builder is then empty.
    [[nodiscard]] Census take(Seconds time) {
        limits::band_sizes.enforce(taken_ += sizes_.size());
        Census census{time, total_, sizes_};
        clear();
        return census;
    }

    /// `census` with the bytes of each band b moved to `new_ids[b]`.
    [[nodiscard]] Census merged(const Census& census, const std::vector<BandId>& new_ids);

    void clear() {
        sizes_.clear();
        total_ = 0;
    }

private:
    std::vector<BandSize> sizes_;
    std::vector<std::uint32_t>
        positions_;  // where each band last stood in sizes_; stale positions fail the test in add
    Bytes total_ = 0;
    std::size_t taken_ = 0;    // sizes, in all censuses so far
    std::vector<Bytes> sums_;  // by band, and all zero between calls of merged
};

/// Which new band the bytes of each old one go to.
struct BandMapping {
    Bands bands;
    std::vector<BandId> new_ids;  // by old id
};

void merge_bands(Heap& heap, BandMapping mapping);
/// The same, into a new heap.
[[nodiscard]] Heap with_merged_bands(const Heap& heap, BandMapping mapping);

/// Forgets the bands that no census holds, and returns the old ids of the others.
std::vector<BandId> drop_unused_bands(Heap& heap);

}  // namespace heapscope
