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

Heap heap_of_readings(const std::deque<Reading>& live, const Runtime& runtime) {
    Heap heap{.clock = Clock::Wall, .bands = {{.name = "live bytes"}}};
    for (const auto [time, bytes] : live) heap.censuses.push_back({time, bytes, {{BandId(0), bytes}}});
    subtract_pauses(heap, runtime);
    return heap;
}

/// Finds each census's own major collection when they have no clock in common. The censuses are some of those
/// collections, in order. Where the censuses miss nothing, or always the same, the sizes show which. Otherwise the
/// share of the program's running time does, but only roughly.
class CollectionFinder {
public:
    explicit CollectionFinder(const Profile& run)
        : readings_(heap_of_readings(run.runtime->live, *run.runtime).censuses),
          censuses_left_(std::ssize(run.heap->censuses)) {
        Seconds own_length = run.runtime->end;
        for (const Interval& pause : run.runtime->pauses) own_length -= pause.length;
        const Seconds length = run.heap->closed.value_or(run.heap->censuses.back().running_time());
        time_scale_ = length > 0 ? own_length / length : 0;
    }

    /// It must be given every census, in order.
    [[nodiscard]] Bytes live_at(const Census& census) {
        constexpr std::ptrdiff_t reach = 64;
        constexpr Bytes tolerance = 512;
        const std::ptrdiff_t count = std::ssize(readings_);
        const std::ptrdiff_t first = std::min(unused_++, count - 1);
        const std::ptrdiff_t last = std::max(first, count - censuses_left_--);
        const auto by_time = std::ranges::lower_bound(readings_, census.time * time_scale_, {}, &Census::running_time);
        std::ptrdiff_t own = std::clamp(by_time - readings_.begin(), first, last);
        for (std::ptrdiff_t i = std::max(first, own - reach); i <= std::min(last, own + reach); ++i) {
            const Bytes gap = readings_[i].total - census.total;
            if (std::abs(gap) > tolerance && std::abs(gap - last_gap_) > tolerance) continue;
            own = i;
            unused_ = i + 1;
            break;
        }
        last_gap_ = readings_[own].total - census.total;
        return readings_[own].total;
    }

private:
    std::vector<Census> readings_;
    std::ptrdiff_t censuses_left_;
    double time_scale_ = 0;
    std::ptrdiff_t unused_ = 0;  // no earlier reading can be the next census's
    Bytes last_gap_ = 0;
};

}  // namespace

std::vector<Bytes> uncounted_bytes(const Profile& run) {
    if (!run.has_censuses() || run.heap->is_filtered || !run.runtime || run.runtime->live.empty()) return {};
    const Heap& heap = *run.heap;
    auto finder = heap.clock == Clock::Mutator ? std::optional<CollectionFinder>(run) : std::nullopt;
    if (heap.clock == Clock::Sequence || heap.is_walked) return {};

    std::vector<Bytes> uncounted;
    for (const Census& census : heap.censuses) {
        const auto live = finder ? finder->live_at(census) : live_at(*run.runtime, census.time);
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
    return heap_of_readings(before_exit(run.runtime->live, *run.runtime), *run.runtime);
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
