#include "analysis/heap/live.h"

#include <cmath>

#include "analysis/join/censuses.h"
#include "analysis/runtime/figures.h"

namespace heapscope {
namespace {

bool is_profiled(const Profile& run) {
    const Breakdown by = run.heap->breakdown;
    return run.run.profiled || run.tree ||
           (by != Breakdown::ClosureType && by != Breakdown::InfoTable && by != Breakdown::Unknown);
}

/// A profiled build has two more words on each object, which live bytes count and censuses do not. The smallest object
/// has two words, so they can double a size. Pinned blocks and stacks are too large for them to matter.
Bytes least_uncounted(const Profile& run, Bytes census, Bytes live) {
    if (!is_profiled(run)) return std::max<Bytes>(0, live - census);
    return std::max<Bytes>(0, run.heap->lacks_many ? live / 2 - census : live - 2 * census);
}

/// A census is taken inside a major collection, whose live bytes are logged before the next pause starts.
std::optional<Bytes> live_at(const Runtime& runtime, Seconds wall_time) {
    const auto reading = std::ranges::lower_bound(runtime.live, wall_time, {}, &Reading::time);
    const auto next_pause = std::ranges::upper_bound(runtime.pauses, wall_time, {}, &Interval::time);
    if (reading == runtime.live.end() || (next_pause != runtime.pauses.end() && next_pause->time < reading->time))
        return std::nullopt;
    return reading->bytes;
}

/// With no clock in common, the reading that lies nearest by the share of the program's running time.
class ReadingsByShare {
public:
    explicit ReadingsByShare(const Profile& run)
        : readings_(*live_bytes_of(run)), length_(run.heap->closed.value_or(run.heap->censuses.back().running_time())) {
        Seconds paused = 0;
        for (const Interval& pause : run.runtime->pauses) paused += pause.length;
        own_length_ = run.runtime->end - paused;
    }

    [[nodiscard]] Bytes near(Seconds mutator_time) const {
        const Seconds time = length_ > 0 ? mutator_time / length_ * own_length_ : 0;
        const auto& all = readings_.censuses;
        const auto next = std::ranges::lower_bound(all.begin(), all.end() - 1, time, {}, &Census::running_time);
        const bool earlier = next != all.begin() && time - (next - 1)->running_time() < next->running_time() - time;
        return (earlier ? next - 1 : next)->total;
    }

private:
    Heap readings_;
    Seconds length_;
    Seconds own_length_ = 0;
};

}  // namespace

std::vector<Bytes> uncounted_bytes(const Profile& run) {
    if (!run.has_censuses() || run.heap->is_filtered || !run.runtime || run.runtime->live.empty()) return {};
    const Heap& heap = *run.heap;
    const auto by_share = heap.clock == Clock::Mutator ? std::optional<ReadingsByShare>(run) : std::nullopt;
    if (heap.clock == Clock::Sequence || heap.is_walked) return {};

    std::vector<Bytes> uncounted;
    for (const Census& census : heap.censuses) {
        const auto live = by_share ? by_share->near(census.time) : live_at(*run.runtime, census.time);
        const Bytes before = uncounted.empty() ? 0 : uncounted.back();
        uncounted.push_back(live ? least_uncounted(run, census.total, *live) : before);
    }
    return uncounted;
}

std::optional<double> least_live_peak(const Profile& run, Bytes census_peak, std::optional<double> max_live) {
    if (!run.has_censuses() || run.heap->is_filtered || !max_live) return std::nullopt;
    return static_cast<double>(census_peak + least_uncounted(run, census_peak, std::llround(*max_live)));
}

Heap with_uncounted(Heap heap, const std::vector<Bytes>& uncounted, const Filter& filter) {
    const Band band{Name::of_uncounted()};
    const bool is_shown = passes(filter, band);
    // The remainder stays the last band.
    const BandId id(heap.bands.size() - (heap.has_remainder() ? 1 : 0));
    if (is_shown || !heap.has_remainder())
        heap.bands.insert(heap.bands.begin() + id, is_shown ? band : Band{Name::of_remainder(1)});

    for (std::size_t i = 0; i < uncounted.size(); ++i) {
        Census& census = heap.censuses[i];
        census.total += uncounted[i];
        const auto rest =
            heap.has_remainder() ? std::ranges::find(census.sizes, id, &BandSize::band) : census.sizes.end();
        if (rest != census.sizes.end() && !is_shown) {
            rest->bytes += uncounted[i];
            continue;
        }
        if (rest != census.sizes.end()) rest->band = BandId(id + 1);
        census.sizes.reserve(census.sizes.size() + 1);  // left to itself, it would double
        census.sizes.push_back({id, uncounted[i]});
    }
    return heap;
}

std::optional<Heap> live_bytes_of(const Profile& run) {
    if (!run.runtime || run.runtime->live.empty()) return std::nullopt;
    Heap heap{.clock = Clock::Wall, .bands = {{.name = "live bytes"}}};
    for (const auto [time, bytes] : before_exit(run.runtime->live, *run.runtime))
        heap.censuses.push_back({time, bytes, {{BandId(0), bytes}}});
    subtract_pauses(heap, *run.runtime);
    return heap;
}

std::vector<double> allocated_up_to(const Heap& heap, const Profile& run) {
    if (!run.runtime || heap.clock != Clock::Wall || heap.censuses.empty()) return {};
    const std::deque<Reading>& readings = run.runtime->allocated;
    if (readings.size() < heap.censuses.size()) return {};
    std::vector<double> allocated;
    double sum = 0;
    auto reading = readings.begin();
    for (const Census& census : heap.censuses) {
        for (; reading != readings.end() && reading->time <= census.time; ++reading)
            sum += static_cast<double>(reading->bytes);
        allocated.push_back(sum);
    }
    return allocated;
}

}  // namespace heapscope
