#include "parsers/eventlog/stream.h"

#include <algorithm>
#include <atomic>

namespace heapscope {
namespace {

constexpr std::string_view end_marker = "\xFF\xFF";
constexpr std::size_t sound_run = 4;  // so many good events in a row do not happen by chance

/// A stretch of zeros, as a crash leaves in a file, would read as threads being made.
bool is_blank_event(const Event& event) {
    return event.tag == Tag{0} && event.nanoseconds == 0 &&
           event.payload.find_first_not_of('\0') == std::string_view::npos;
}

}  // namespace

EventStream::EventStream(Input& input, const std::vector<Tag>& wanted, ThreadCollector& threads)
    : input_(input), threads_(threads), types_(input) {
    for (const Tag tag : wanted) wanted_.set(static_cast<std::size_t>(tag));
    for (std::uint16_t tag = 1; tag <= UINT8_MAX; ++tag) {
        const std::size_t length = event_head_size + types_.fixed_size(Tag{tag}).value_or(UINT8_MAX);
        const bool is_usual_stop = Tag{tag} == Tag::StopThread && length == event_head_size + 10;
        if ((!wanted_[tag] || is_usual_stop) && Tag{tag} != Tag::Block && length <= UINT8_MAX)
            unwanted_lengths_.at(tag) = static_cast<std::uint8_t>(length);
    }
}

/// Most of a large log is the scheduler's events, and this loop is most of the time it takes.
void EventStream::pass_unwanted(std::string_view bytes) {
    if (block_end_ > input_.offset()) bytes = bytes.substr(0, block_end_ - input_.offset());
    std::size_t position = 0;
    std::uint64_t latest = latest_;
    while (position + UINT8_MAX <= bytes.size()) {
        Cursor head({bytes.data() + position, event_head_size + 10});
        const std::uint8_t high = head.u8();
        const std::uint8_t tag = head.u8();
        const std::uint8_t length = unwanted_lengths_[tag];
        const std::uint64_t time = head.u64();
        if (high != 0 || length == 0 || time > time_limit_) break;
        latest = std::max(latest, time);
        // The scheduler's commonest events get a branch each. The processor predicts those and runs ahead, where it
        // would otherwise wait for the length to come from memory.
        if (length == event_head_size + 4) {
            position += event_head_size + 4;
            std::atomic_signal_fence(std::memory_order_seq_cst);  // keeps the compiler from folding the branches
        } else if (length == event_head_size + 10) {
            if (Tag{tag} == Tag::StopThread) {
                const std::uint32_t thread = head.u32();
                threads_.add_stop(thread, head.u16(), time);
            }
            position += event_head_size + 10;
            std::atomic_signal_fence(std::memory_order_seq_cst);
        } else {
            position += length;
        }
    }
    latest_ = latest;
    input_.skip(position);
}

bool EventStream::fits_block(const Event& event, std::size_t length) const {
    const bool in_block = input_.offset() < block_end_;
    if (event.tag == Tag::Block) return !in_block;
    return event.nanoseconds <= time_limit_ && (!in_block || input_.offset() + length <= block_end_) &&
           !is_blank_event(event);
}

bool EventStream::enter_block(const Event& marker, std::size_t length) {
    constexpr std::uint64_t day = 86'400'000'000'000;
    Cursor fields = marker.fields();
    const std::uint32_t size = fields.u32();  // from the marker's own first byte
    const std::uint64_t end_time = fields.u64();
    const std::uint16_t capability = fields.u16();
    if (fields.overran() || marker.nanoseconds > any_time || end_time > any_time) return false;
    block_end_ = size < length ? 0 : input_.offset() + size;
    time_limit_ = end_time > marker.nanoseconds ? end_time + day : any_time;
    capability_ = capability;
    return true;
}

[[gnu::flatten]] EventStream::Step EventStream::next(Event& event) {
    for (;;) {
        pass_unwanted(input_.peek(longest_event));
        const std::string_view bytes = input_.peek(longest_event);
        if (bytes.empty()) return Step::Unfinished;
        if (bytes.starts_with(end_marker)) return finish();

        const std::size_t length = types_.frame(bytes, event);
        if (length == 0 || !fits_block(event, length) || (event.tag == Tag::Block && !enter_block(event, length)))
            return recover();
        event.capability = capability_;
        latest_ = std::max(latest_, event.nanoseconds);
        input_.skip(length);
        if (wanted_[static_cast<std::size_t>(event.tag)]) return Step::Event;
    }
}

EventStream::Step EventStream::finish() {
    const std::string_view after = input_.peek(longest_event).substr(end_marker.size());
    if (after.starts_with("hdrb")) return Step::SecondLog;
    if (after.size() >= event_head_size) return recover();  // it only looks like the end
    damage_offset_ = input_.offset();
    // The marker is inside the last block or just after it. If the block should go on, events are missing.
    return block_end_ > input_.offset() + end_marker.size() ? Step::Cut : Step::End;
}

bool EventStream::starts_sound_run(std::string_view bytes) const {
    Event event;
    for (std::size_t count = 0; count < sound_run; ++count) {
        if (bytes == end_marker) return count > 0;
        const std::size_t length = types_.frame(bytes, event);
        if (length == 0 || event.nanoseconds == 0 || event.nanoseconds > time_limit_) return false;
        bytes.remove_prefix(length);
    }
    return true;
}

/// All censuses often share one block, so this looks for the next event and not for the next block.
EventStream::Step EventStream::recover() {
    constexpr std::size_t look_ahead = (sound_run + 1) * longest_event;
    damage_offset_ = input_.offset();
    block_end_ = 0;
    input_.skip(1);
    for (std::string_view bytes = input_.peek(2 * look_ahead); !bytes.empty(); bytes = input_.peek(2 * look_ahead)) {
        const std::size_t starts = bytes.size() < 2 * look_ahead ? bytes.size() : bytes.size() - look_ahead;
        for (std::size_t start = 0; start < starts; ++start) {
            if (!starts_sound_run(bytes.substr(start))) continue;
            input_.skip(start);
            return Step::Damage;
        }
        input_.skip(starts);
    }
    return Step::Cut;
}

}  // namespace heapscope
