// A series of heap censuses, whichever file it came from.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "parsers/model/breakdown.h"
#include "parsers/model/cost_centre.h"
#include "parsers/model/units.h"

namespace heapscope {

/// Where the objects of a -hi band come from.
struct InfoTable {
    std::string name;
    std::string closure_type;
    std::string type;
    std::string label;
    std::string module;
    std::string source;
};

/// Only ghc-debug counts objects.
struct Objects {
    std::int64_t count = 0;
    Bytes largest = 0;

    Objects& operator+=(const Objects& other) {
        return *this = {count + other.count, std::max(largest, other.largest)};
    }
};

struct Band {
    std::string name;
    std::string source;                // empty when unknown
    std::vector<CentreId> stack;       // into Heap::centres, innermost first; empty when unknown
    std::uint32_t info_table = no_id;  // into Heap::info_tables
    std::size_t left_out = 0;          // if not 0, this band is the sum of so many that a filter left out
    Objects objects;                   // in the last census
};

#pragma pack(push, 4)  // a large profile holds millions of these
struct BandSize {
    BandId band;
    Bytes bytes : 64;  // a bit-field, so that no misaligned reference can bind to it
};
#pragma pack(pop)
static_assert(sizeof(BandSize) == 12);

/// One measurement. Each band is listed at most once, and one that is not listed is zero.
struct Census {
    Seconds time = 0;
    Bytes total = 0;
    std::vector<BandSize> sizes;
    Seconds paused = 0;  // how much of a wall time went into garbage collection, if that is known
};

struct Heap {
    Breakdown breakdown = Breakdown::Unknown;
    Clock clock = Clock::Mutator;
    std::vector<Band> bands;
    std::vector<Census> censuses;  // times never fall
    std::vector<CostCentre> centres;
    std::vector<InfoTable> info_tables;

    std::vector<std::pair<std::string, Bytes>> last_retainers;  // the last census's sets in full, largest first

    // GHC's empty first and last samples, which are not measurements.
    std::optional<Seconds> opened;
    std::optional<Seconds> closed;

    /// Sets a band's name and source from its stack.
    void name_by_stack(Band& band) const {
        band.name = band.stack.empty() ? "MAIN" : "";
        for (const CentreId centre : band.stack)
            band.name.append(band.name.empty() ? "" : "/").append(centres[centre].name());
        if (!band.stack.empty() && centres[band.stack.front()].has_source())
            band.source = centres[band.stack.front()].source;
    }
};

[[nodiscard]] inline bool is_all_filtered_out(const Heap& heap) {
    return heap.bands.size() == 1 && heap.bands.front().left_out > 0;
}

}  // namespace heapscope
