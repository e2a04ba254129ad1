#include "parsers/eventlog/runtime_events.h"

#include <algorithm>
#include <utility>

#include "parsers/limits.h"

namespace heapscope {
namespace {

constexpr std::uint32_t marking = 0x10000;
constexpr std::uint32_t syncing = 0x10001;

void merge_overlapping(std::deque<Interval>& intervals) {
    if (intervals.empty()) return;
    if (!std::ranges::is_sorted(intervals, {}, &Interval::time)) std::ranges::sort(intervals, {}, &Interval::time);
    auto last = intervals.begin();
    for (auto next = last + 1; next != intervals.end(); ++next) {
        if (next->time <= last->time + last->length) {
            last->length = std::max(last->length, next->time + next->length - last->time);
        } else {
            *++last = *next;
        }
    }
    intervals.erase(last + 1, intervals.end());
}

/// File order is not time order, since each capability writes its own buffer when that is full.
template <class Series>
void sort_by_time(Series& series) {
    using Item = Series::value_type;
    if (!std::ranges::is_sorted(series, {}, &Item::time)) std::ranges::stable_sort(series, {}, &Item::time);
}

std::optional<Bytes> size_field(Cursor& fields) {
    const std::uint64_t bytes = fields.u64();
    return fields.overran() || bytes > static_cast<std::uint64_t>(limits::plausible_bytes)
               ? std::nullopt
               : std::optional(static_cast<Bytes>(bytes));
}

}  // namespace

void RuntimeCollector::end_interval(std::uint32_t key, Seconds time, std::deque<Interval>& into) {
    const auto start = open_intervals_.find(key);
    if (start == open_intervals_.end() || start->second < 0) return;
    into.push_back({start->second, std::max(0.0, time - start->second)});
    start->second = -1;
    limits::readings.enforce(into.size());
}

/// A pause is the interval of the capability that ran the collection, which is the one that posts its statistics. An
/// idle one may post its end only just before the next start. The oldest logs have no statistics, and there the pause
/// is the union over capabilities.
void RuntimeCollector::end_collection(const Event& event) {
    const std::size_t known = runtime_.pauses.size();
    if (leaders_.erase(event.capability) > 0 || runtime_.collections.empty())
        end_interval(event.capability, event.time(), runtime_.pauses);
    if (Collection* const collection = leading_[event.capability].last;
        collection != nullptr && runtime_.pauses.size() > known)
        collection->pause = runtime_.pauses.back().length;
    if (runtime_.collections.empty() && runtime_.pauses.size() > 2 * merged_pauses_ + 100'000) {
        merge_overlapping(runtime_.pauses);
        merged_pauses_ = runtime_.pauses.size();
    }
}

bool RuntimeCollector::add_collection(const Event& event, Cursor fields) {
    const std::uint16_t generation = fields.u16();
    const auto copied = size_field(fields);
    if (!copied) return false;
    if (runtime_.collections.empty()) runtime_.pauses.clear();
    leaders_.insert(event.capability);
    limits::readings.enforce(runtime_.collections.size());
    Leading& leading = leading_[event.capability];
    Collection& collection =
        runtime_.collections.emplace_back(Collection{.time = event.time(),
                                                     .copied = *copied,
                                                     .generation = generation,
                                                     .wait = std::exchange(leading.wait, 0),
                                                     .before_returning = std::exchange(leading.before_returning, 0)});
    leading.last = &collection;
    collection.slop = size_field(fields).value_or(0);
    collection.free = size_field(fields).value_or(0);
    collection.threads = std::max(1U, fields.u32());
    fields.bytes(16);
    collection.balanced = size_field(fields).value_or(0);
    return true;
}

bool RuntimeCollector::add(const Event& event) {
    const Seconds time = event.time();
    Cursor fields = event.fields();
    fields.u32();  // the capability set, where there is a payload
    Leading& leading = leading_[event.capability];
    const auto read_into = [&](std::deque<Reading>& series) {
        const auto bytes = size_field(fields);
        if (bytes) series.push_back({time, *bytes});
        limits::readings.enforce(series.size());
        return bytes.has_value();
    };
    switch (event.tag) {
        case Tag::RequestGc:
        case Tag::RequestParallelGc: leading.requested = time; break;
        case Tag::GcStart:
            open_intervals_[event.capability] = time;
            leading.wait = std::max(0.0, time - std::exchange(leading.requested, std::nullopt).value_or(time));
            break;
        case Tag::SyncBegin: open_intervals_[syncing] = time; break;
        case Tag::ConcurrentMarkBegin: open_intervals_[marking] = time; break;
        case Tag::GcEnd: end_collection(event); break;
        case Tag::SyncEnd: end_interval(syncing, time, syncs_); break;
        case Tag::ConcurrentMarkEnd: end_interval(marking, time, runtime_.concurrent_marks); break;
        case Tag::HeapInfo:
            oldest_generation_ = fields.u16() - 1;
            fields.u64();
            runtime_.nursery = size_field(fields);
            break;
        case Tag::Live: return read_into(runtime_.live);
        case Tag::HeapSize:
            if (!read_into(runtime_.heap_size)) return false;
            if (leading.last != nullptr) leading.last->memory_in_use = runtime_.heap_size.back().bytes;
            break;
        case Tag::BlocksSize: return read_into(runtime_.blocks_size);
        // The heap's size is read after memory is returned, so only this event has the most that was held.
        case Tag::MemoryReturn:
            leading.before_returning = Bytes{fields.u32()} << 20U;
            runtime_.heap_size.push_back({time, leading.before_returning});
            limits::readings.enforce(runtime_.heap_size.size());
            break;
        case Tag::Allocated: {
            const auto total = size_field(fields);  // a running one, for its capability
            Bytes& before = allocated_so_far_[event.capability];
            if (!total || *total < before) return false;
            runtime_.allocated.push_back({time, *total - std::exchange(before, *total)});
            limits::readings.enforce(runtime_.allocated.size());
            break;
        }
        case Tag::GcStatistics: return add_collection(event, fields);
        default: break;
    }
    return true;
}

std::optional<Runtime> RuntimeCollector::finish(Seconds end, ThreadHistory threads) {
    runtime_.pauses.insert(runtime_.pauses.end(), syncs_.begin(), syncs_.end());
    if (runtime_.pauses.empty() && runtime_.allocated.empty() && runtime_.heap_size.empty() && runtime_.live.empty() &&
        runtime_.collections.empty() && threads.groups.empty())
        return std::nullopt;
    for (Collection& collection : runtime_.collections)
        collection.major = collection.generation >= oldest_generation_.value_or(1);
    if (!allocated_so_far_.empty()) runtime_.capabilities = allocated_so_far_.size();
    runtime_.threads = std::move(threads);
    for (auto* series : {&runtime_.live, &runtime_.heap_size, &runtime_.blocks_size, &runtime_.allocated})
        sort_by_time(*series);
    sort_by_time(runtime_.collections);
    merge_overlapping(runtime_.pauses);
    merge_overlapping(runtime_.concurrent_marks);
    runtime_.end = end;
    return std::move(runtime_);
}

}  // namespace heapscope
