// Holds the censuses against the runtime's own count of live bytes. They can miss most of the heap: from GHC 9.2
// they count only the first object of each pinned block, and the eventlog of -hr lacks the band MANY.
#pragma once

#include "analysis/pattern.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// Whether so many uncounted bytes matter beside the counted ones. The runtime's own blocks stay under this.
[[nodiscard]] constexpr bool is_much_beyond(double uncounted, double counted) {
    return uncounted > 0.05 * counted + (1 << 20);
}

/// At least so many bytes were live beyond each census. Empty if the run's live bytes are not known over time.
[[nodiscard]] std::vector<Bytes> uncounted_bytes(const Profile& run);

/// The most that was live, in the censuses' terms and with what they miss. Nothing if the live bytes are not known.
[[nodiscard]] std::optional<double> least_live_peak(const Profile& run, Bytes census_peak,
                                                    std::optional<double> max_live);

/// A copy of the heap with those bytes as one more band, or in its remainder if the filter leaves that band out.
[[nodiscard]] Heap with_uncounted(Heap heap, const std::vector<Bytes>& uncounted, const Filter& filter);

/// The live bytes as a heap of one band, for a run that has no censuses. Nothing if it has no such readings either.
[[nodiscard]] std::optional<Heap> live_bytes_of(const Profile& run);

/// What the run had allocated at each census of this heap. Empty unless it has collections on the heap's clock.
[[nodiscard]] std::vector<double> allocated_up_to(const Heap& heap, const Profile& run);

}  // namespace heapscope
