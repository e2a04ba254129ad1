#include "parsers/eventlog/censuses.h"

#include <algorithm>

#include "parsers/band_names.h"

namespace heapscope {

void CensusCollector::begin_profile(const Event& event) {
    if (!heap_) heap_.emplace();
    Cursor fields = event.fields();
    fields.bytes(9);
    const std::uint32_t breakdown = fields.u32();
    if (breakdown <= static_cast<std::uint32_t>(Breakdown::Era)) heap_->breakdown = static_cast<Breakdown>(breakdown);
    for (int filter = 0; filter < 6; ++filter) heap_->is_filtered |= !fields.text().empty();
    // With biography as a filter, all samples are written at exit and nothing says when they were taken.
    const bool by_biography = !fields.text().empty();
    heap_->is_filtered |= by_biography;
    times_are_lost_ = by_biography && heap_->breakdown != Breakdown::Biography;
}

void CensusCollector::begin_sample(const Event& event) {
    if (!heap_) heap_.emplace();
    if (state_ == State::Inside && samples_have_ends_) lose(time_, "never ends");
    if (state_ == State::Inside) end_sample();
    state_ = State::Inside;
    time_ = event.time();
    if (event.tag != Tag::BiographySampleBegin) return;
    Cursor fields = event.fields();
    fields.u64();
    const Seconds taken = from_nanoseconds(fields.u64());
    if (fields.overran() || taken > limits::plausible_seconds) lose(time_, "has an impossible time");
    time_ = taken;
    times_are_lost_ = false;
}

[[gnu::flatten]] void CensusCollector::add_band(const Event& event) {
    if (state_ == State::Between) lose(event.time(), "has lost its beginning");
    if (state_ == State::Lost) return;
    Cursor fields = event.fields();
    fields.u8();
    const std::uint64_t bytes = fields.u64();
    const bool is_stack = event.tag == Tag::StackBand;
    const BandId band(keys_.intern(is_stack ? fields.rest().substr(1) : fields.text()));
    if (band == is_stack_.size()) {
        is_stack_.push_back(is_stack);
        limits::bands.enforce(is_stack_.size());
    }
    if (!census_.add(band, bytes)) lose(time_, "holds a size too large to be true");
}

void CensusCollector::end_sample() {
    if (state_ == State::Inside) {
        heap_->censuses.push_back(census_.take(time_));
        limits::censuses.enforce(heap_->censuses.size());
    }
    state_ = State::Between;
}

std::optional<Seconds> CensusCollector::abandon() {
    if (state_ != State::Inside) return std::nullopt;
    census_.clear();
    state_ = State::Lost;
    return time_;
}

void CensusCollector::close() {
    if (state_ == State::Inside && samples_have_ends_) lose(time_, "never ends");
    end_sample();
}

void CensusCollector::lose(Seconds time, std::string_view cause) {
    diagnostics_.damage(fmt::format("the census at {:.6f} s {}, and is left out", time, cause));
    census_.clear();
    state_ = State::Lost;
}

std::optional<Heap> CensusCollector::finish(const CostCentreTable& centres, const Run& run) {
    if (!heap_) return std::nullopt;
    Heap& heap = *heap_;
    CostCentreTable::Resolver resolve(centres, heap.centres);
    if (std::ranges::count(is_stack_, true) > 0) heap.breakdown = Breakdown::Stack;
    if (heap.breakdown == Breakdown::Unknown) heap.breakdown = infer_breakdown(run.rts_flags, keys_.all());
    heap.lacks_many = heap.breakdown == Breakdown::Retainer;
    std::size_t spelt = 0;
    for (std::uint32_t key = 0; key < keys_.size(); ++key)
        heap.bands.add(is_stack_[key] ? heap.band_of_stack(resolve(keys_[key]), false, spelt)
                                      : Band{parse_name(keys_[key], heap.breakdown)});
    if (diagnostics_.condition == Condition::Damaged) drop_unused_bands(heap);
    heap.number_namesakes();

    std::ranges::stable_sort(heap.censuses, {}, &Census::time);
    heap.clock = times_are_lost_ ? Clock::Sequence : Clock::Wall;
    if (times_are_lost_) {
        for (Seconds number = 0; Census & census : heap.censuses) census.time = ++number;
        diagnostics_.warn(
            "with a biography filter the eventlog does not say when censuses were taken, so they are numbered; the "
            "run's .hp file has their times");
    }
    return std::move(heap_);
}

}  // namespace heapscope
