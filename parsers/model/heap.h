// A series of heap censuses, whichever file it came from.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "parsers/model/breakdown.h"
#include "parsers/model/cost_centre.h"
#include "parsers/model/id.h"
#include "parsers/model/name.h"
#include "parsers/model/units.h"

namespace heapscope {

/// Only snapshots and ghc-debug count objects.
struct Objects {
    std::int64_t count = 0;
    Bytes largest = 0;

    Objects& operator+=(const Objects& other) {
        return *this = {count + other.count, std::max(largest, other.largest)};
    }
};

/// As many frames as an eventlog keeps. Whole stacks would take the square of a deep tree's size.
constexpr std::size_t deepest_stack = 255;

struct Band {
    Name name;
    SourceSpan source;
    std::vector<CentreId> stack;  // into Heap::centres, innermost first; empty if only its labels are known
    Objects objects;              // in the last census

    /// How many of the profile's bands it stands for.
    [[nodiscard]] std::size_t count() const { return name.is_remainder() ? name.as<Name::Remainder>()->bands : 1; }
};
using Bands = Indexed<std::vector<Band>>;

#pragma pack(push, 4)  // a large profile holds millions of these
struct BandSize {
    BandId band;
    Bytes bytes : 64;  // a bit-field, so that no misaligned reference can bind to it
};
#pragma pack(pop)
static_assert(sizeof(BandSize) == 12);

/// One measurement. Each band is listed at most once, and one that is not listed is zero.
struct Census {
    Seconds time = 0;  // by the heap's clock, which is wall time wherever that is known
    Bytes total = 0;
    std::vector<BandSize> sizes;
    std::optional<Seconds> mutator_time;  // beside a wall time, from the run's .hp file or its GC pauses

    /// By the program's own clock, which stands still while the collector runs, as nearly as that is known.
    [[nodiscard]] Seconds running_time() const { return mutator_time.value_or(time); }
};

struct Heap {
    Breakdown breakdown = Breakdown::Unknown;
    Clock clock = Clock::Mutator;
    Bands bands;
    std::vector<Census> censuses;  // times never fall, by either clock
    Indexed<std::vector<CostCentre>> centres;
    std::vector<std::pair<std::string, Bytes>> last_retainers;  // the last census's sets in full, largest first

    // GHC's empty first and last samples, which are not measurements. Their times are mutator times.
    std::optional<Seconds> opened;
    std::optional<Seconds> closed;

    bool is_by_allocation = false;  // its censuses are one at each collection, as under +RTS -i0
    bool is_walked = false;         // by heapscope itself, so that the runtime knows nothing of its censuses
    bool is_filtered = false;  // by the runtime, as with +RTS -hcNAME, so that the censuses are meant to miss the rest
    bool lacks_many = false;   // an eventlog of -hr leaves out the band MANY

    /// The band of a stack, with its name and source. `is_cut` says that the stack goes on outwards. Stacks spell the
    /// same labels out many times over, so `spelt` counts the bytes of all their names, up to a limit.
    [[nodiscard]] Band band_of_stack(std::vector<CentreId> stack, bool is_cut, std::size_t& spelt) const;
    /// Gives bands that are different but share a name a number, as GHC does for -hc.
    void number_namesakes();
    /// Of its info tables.
    [[nodiscard]] std::set<std::uint64_t> addresses() const;
    /// A remainder is always the last band.
    [[nodiscard]] bool has_remainder() const { return !bands.empty() && bands.back().name.is_remainder(); }
    [[nodiscard]] bool is_all_filtered_out() const { return bands.size() == 1 && has_remainder(); }
    /// A heap without censuses, but with room for as many, which will be weighed as these are.
    [[nodiscard]] Heap with_bands(Bands others) const {
        Heap result{
            .breakdown = breakdown, .clock = clock, .bands = std::move(others), .is_by_allocation = is_by_allocation};
        result.censuses.reserve(censuses.size());
        return result;
    }
};

}  // namespace heapscope
