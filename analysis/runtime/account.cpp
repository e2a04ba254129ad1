#include "analysis/runtime/account.h"

#include <cmath>
#include <utility>

namespace heapscope {
namespace {

/// Four of the 256 blocks in each megablock hold the descriptors of the others.
constexpr Bytes descriptors_in(Bytes memory) { return memory / 64; }

/// Readings with straight lines between them.
class Curve {
public:
    void add(Seconds time, Bytes bytes) { readings_.push_back({time, bytes}); }
    [[nodiscard]] std::optional<Bytes> at(Seconds time) const {
        if (readings_.empty()) return std::nullopt;
        const auto next = std::ranges::upper_bound(readings_, time, {}, &Reading::time);
        if (next == readings_.begin()) return next->bytes;
        if (next == readings_.end()) return readings_.back().bytes;
        const double way = (time - next[-1].time) / (next->time - next[-1].time);
        return std::llround(std::lerp(static_cast<double>(next[-1].bytes), static_cast<double>(next->bytes), way));
    }
    /// The last that is earlier.
    [[nodiscard]] Bytes before(Seconds time) const {
        const auto next = std::ranges::lower_bound(readings_, time, {}, &Reading::time);
        return next == readings_.begin() ? 0 : next[-1].bytes;
    }
    [[nodiscard]] bool empty() const { return readings_.empty(); }

private:
    std::vector<Reading> readings_;
};

/// What was measured at one moment.
struct Moment {
    Seconds time = 0;
    Bytes in_use = 0;
    std::optional<Bytes> occupied;  // at its most, with what a collection copied
    Bytes slop = 0;
    Bytes allocated = 0;  // since the last collection
};

Bytes occupied_after(const Collection& collection) {
    return collection.memory_in_use - descriptors_in(collection.memory_in_use) - collection.free;
}

/// A major collection that returns memory gives two.
std::vector<Moment> moments_of(const Runtime& runtime) {
    std::vector<Moment> moments;
    Bytes occupied_before = 0;
    auto allocation = runtime.allocated.begin();
    for (const Collection& collection : runtime.collections) {
        if (collection.memory_in_use == 0) continue;
        Bytes allocated = 0;
        for (; allocation != runtime.allocated.end() && allocation->time <= collection.time; ++allocation)
            allocated += allocation->bytes;
        const Bytes occupied = occupied_after(collection);
        const Bytes at_most =
            std::max(occupied, std::exchange(occupied_before, occupied) + std::max(collection.copied, allocated));
        if (collection.before_returning > collection.memory_in_use)
            moments.push_back({collection.time, collection.before_returning, at_most, collection.slop, allocated});
        moments.push_back({collection.time, collection.memory_in_use,
                           collection.before_returning > collection.memory_in_use ? occupied : at_most, collection.slop,
                           allocated});
    }
    return moments;
}

class Accountant {
public:
    Accountant(const Profile& run, const RuntimeFigures& figures, const std::vector<Bytes>& uncounted)
        : settings_(settings_of(run, figures)) {
        for (const Resident& reading : run.resident) outside_.add(reading.time, reading.outside);
        if (run.has_censuses() && run.heap->is_walked && run.heap->clock == Clock::Wall) {
            add_walked(*run.heap);
            return;
        }
        if (!run.runtime) return;
        live_.add(0, 0);
        for (const auto [time, bytes] : before_exit(run.runtime->live, *run.runtime)) live_.add(time, bytes);
        if (run.runtime->live.empty()) live_ = {};
        for (std::size_t i = 0; i < uncounted.size() && run.heap->clock == Clock::Wall && !run.heap->lacks_many; ++i)
            waste_.add(run.heap->censuses[i].time, uncounted[i]);
        // Before GHC 9.2 the censuses count pinned blocks whole, and only snapshots see into them.
        const bool counts_blocks_whole = run.runtime->misses_returned_memory || waste_.empty();
        if (counts_blocks_whole && !run.snapshots.empty()) {
            waste_ = {};
            for (const Snapshot& snapshot : run.snapshots) {
                const double share = static_cast<double>(snapshot.pinned_waste) /
                                     static_cast<double>(std::max<Bytes>(1, snapshot.bytes_with_waste()));
                waste_in_millionths_.add(snapshot.time, std::llround(share * 1e6));
            }
        } else if (run.runtime->misses_returned_memory) {
            waste_ = {};
        }
    }

    [[nodiscard]] MemoryAccount at(const Moment& moment) const {
        // The reading of a collection's live data comes just after its other events.
        const Seconds time = moment.time + 1e-4;
        std::optional<Bytes> live = live_.at(time);
        if (live && moment.occupied) live = std::min(*live, *moment.occupied);
        std::optional<Bytes> waste = waste_.at(time);
        if (const auto share = waste_in_millionths_.at(time); share && live)
            waste = std::llround(static_cast<double>(*live) * static_cast<double>(*share) / 1e6);
        MemoryAccount account = divide(moment, live, waste);
        account.time = moment.time;
        account[MemoryPart::Outside] = outside_.at(moment.time);
        if (!live) return account;

        // The collector keeps what it expects to need. Only what lies beyond that is waiting to be returned.
        const double growth = settings_.factor + (settings_.compacts || settings_.is_nonmoving ? 0.2 : 1);
        const Bytes expected = std::llround(growth * static_cast<double>(std::max(*live, live_.before(moment.time))));
        const Bytes needed =
            std::max(expected, moment.occupied.value_or(0) - *live - account.size_of(MemoryPart::Nursery)) + (4 << 20);
        if (!moment.occupied && !settings_.nursery) return account;
        account[MemoryPart::Unreturned] = std::max<Bytes>(0, account.size_of(MemoryPart::Room) - needed);
        *account[MemoryPart::Room] -= account.size_of(MemoryPart::Unreturned);
        return account;
    }

    /// The parts that are known best come first, and the room is what they leave.
    [[nodiscard]] MemoryAccount divide(const Moment& moment, std::optional<Bytes> live,
                                       std::optional<Bytes> waste) const {
        MemoryAccount account;
        Bytes left = moment.in_use;
        const auto take = [&](MemoryPart part, std::optional<Bytes> size) {
            if (size) left -= *(account[part] = std::clamp<Bytes>(*size, 0, left));
        };
        const auto nursery = settings_.all_nurseries();
        take(MemoryPart::Nursery,
             nursery && settings_.has_suggested_size ? std::max(*nursery, moment.allocated) : nursery);
        if (live && waste) waste = std::min(*waste, *live);
        take(MemoryPart::Live, live ? std::optional(*live - waste.value_or(0)) : std::nullopt);
        take(MemoryPart::PinnedWaste, live ? waste : std::nullopt);
        take(MemoryPart::Bookkeeping, descriptors_in(moment.in_use) + moment.slop);
        account[MemoryPart::Room] = left;
        return account;
    }

private:
    void add_walked(const Heap& heap) {
        for (const Census& census : heap.censuses) {
            live_.add(census.time, census.total);
            const auto waste = std::ranges::find_if(census.sizes, [&](const BandSize& size) {
                return heap.bands[size.band].name.text() == pinned_waste_band;
            });
            waste_.add(census.time, waste != census.sizes.end() ? waste->bytes : 0);
        }
    }

    CollectorSettings settings_;
    Curve live_;  // with the pinned waste
    Curve waste_;
    Curve waste_in_millionths_;  // of the live data
    Curve outside_;
};

/// The highest of each of some equal stretches of time, so that the peak stays.
std::vector<Moment> thinned(std::vector<Moment> moments) {
    constexpr double most = 1000;
    if (moments.size() <= static_cast<std::size_t>(most) || moments.back().time <= 0) return moments;
    std::vector<Moment> kept;
    const auto stretch_of = [&](const Moment& moment) { return std::floor(moment.time / moments.back().time * most); };
    for (const Moment& moment : moments) {
        if (kept.empty() || stretch_of(moment) != stretch_of(kept.back())) kept.push_back(moment);
        if (moment.in_use > kept.back().in_use) kept.back() = moment;
    }
    return kept;
}

/// The memory in use stays level for long. Of the moments at its highest, the one with most live data explains most.
std::size_t peak_among(const std::vector<MemoryAccount>& accounts) {
    const auto rank = [](const MemoryAccount& account) {
        return std::pair(account.total() >> 20U,
                         account.size_of(MemoryPart::Live) + account.size_of(MemoryPart::PinnedWaste));
    };
    return static_cast<std::size_t>(std::ranges::max_element(accounts, {}, rank) - accounts.begin());
}

}  // namespace

MemoryHistory account_for_memory(const Profile& run, const RuntimeFigures& figures, const std::vector<Bytes>& uncounted,
                                 Bytes uncounted_at_peak) {
    const Accountant accountant(run, figures, uncounted);
    const RuntimeTotals& totals = figures.totals;
    MemoryHistory history;
    std::vector<Moment> moments = run.runtime ? moments_of(*run.runtime) : std::vector<Moment>{};
    if (!moments.empty()) {
        for (const Collection& collection : run.runtime->collections)
            history.most_occupied = std::max(history.most_occupied.value_or(0), occupied_after(collection));
    } else {
        for (const Resident& reading : run.resident) moments.push_back({reading.time, reading.heap});
    }
    const auto in_bytes = [](std::optional<double> size) {
        return size ? std::optional<Bytes>(std::llround(*size)) : std::nullopt;
    };
    if (moments.empty()) {
        const bool knows_waste = run.has_censuses() && !run.heap->lacks_many && uncounted_at_peak > 0;
        if (totals.memory_in_use)
            history.peak = accountant.divide(
                {.in_use = *in_bytes(totals.memory_in_use), .slop = in_bytes(totals.slop).value_or(0)},
                in_bytes(totals.max_live), knows_waste ? std::optional(uncounted_at_peak) : std::nullopt);
        return history;
    }

    moments = thinned(std::move(moments));
    for (const Moment& moment : moments) history.over_time.push_back(accountant.at(moment));
    const std::size_t peak = peak_among(history.over_time);
    // The statistics know a peak that fell between two readings, and that was space for a collection.
    if (moments[peak].in_use == std::ranges::max(moments, {}, &Moment::in_use).in_use)
        *history.over_time[peak][MemoryPart::Room] +=
            std::max<Bytes>(0, in_bytes(totals.memory_in_use).value_or(0) - moments[peak].in_use);
    history.peak = history.over_time[peak];
    return history;
}

}  // namespace heapscope
