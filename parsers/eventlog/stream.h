// The events of a log in file order, past any damage.
#pragma once

#include <array>
#include <bitset>

#include "parsers/eventlog/framing.h"
#include "parsers/eventlog/threads.h"

namespace heapscope {

class EventStream {
public:
    enum class Step : std::uint8_t {
        Event,
        Damage,      // bytes were passed over to reach the next sound event
        End,         // as a program that exits writes it
        Unfinished,  // the input ends between events, with no end marker
        Cut,         // it ends inside an event, or in damage
        SecondLog,   // another header follows the end
    };

    /// Only events with these tags are given. Sizes come from the log, so unknown ones are passed like any other.
    /// Most stops of threads go straight to `threads` instead.
    EventStream(Input& input, const std::vector<Tag>& wanted, ThreadCollector& threads);

    /// The event's payload lasts until the next call.
    Step next(Event& event);

    [[nodiscard]] const EventTypes& types() const { return types_; }
    /// Where the last damage began, and how long it was.
    [[nodiscard]] std::uint64_t damage_offset() const { return damage_offset_; }
    [[nodiscard]] std::uint64_t damage_length() const { return input_.offset() - damage_offset_; }
    /// The latest time seen, in nanoseconds.
    [[nodiscard]] std::uint64_t latest() const { return latest_; }

private:
    void pass_unwanted(std::string_view bytes);
    [[nodiscard]] bool fits_block(const Event& event, std::size_t length) const;
    bool enter_block(const Event& marker, std::size_t length);
    [[nodiscard]] bool starts_sound_run(std::string_view bytes) const;
    Step recover();
    Step finish();

    Input& input_;
    ThreadCollector& threads_;
    EventTypes types_;
    std::bitset<0x10000> wanted_;
    std::array<std::uint8_t, 256> unwanted_lengths_{};  // of short fixed-size events, by tag; else 0

    static constexpr std::uint64_t any_time = std::uint64_t{1} << 57U;  // four years
    std::uint64_t block_end_ = 0;  // not past the position if there is no block, or its size is in doubt
    std::uint64_t time_limit_ = any_time;
    std::uint16_t capability_ = no_capability;
    std::uint64_t latest_ = 0;
    std::uint64_t damage_offset_ = 0;
};

}  // namespace heapscope
