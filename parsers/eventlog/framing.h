// Where each event of a log ends, and whether it can be believed.
#pragma once

#include <optional>
#include <vector>

#include "parsers/eventlog/event.h"
#include "parsers/input/input.h"

namespace heapscope {

/// The tag and time that every event starts with.
constexpr std::size_t event_head_size = 10;
constexpr std::size_t longest_event = event_head_size + 2 + 0xFFFF;

/// The log's own table of event types, which is the only authority on their sizes.
class EventTypes {
public:
    /// Reads the header, and leaves `input` at the first event.
    explicit EventTypes(Input& input);

    [[nodiscard]] bool has(Tag tag) const { return size_of(tag) != absent; }
    /// Of the payload; nothing if it varies or the type is not in the table.
    [[nodiscard]] std::optional<std::size_t> fixed_size(Tag tag) const;

    /// Fills in the event at the start of `bytes` and returns its length. Returns 0 if it is not whole, its tag is not
    /// in the table, or its payload contradicts its length.
    [[nodiscard]] std::size_t frame(std::string_view bytes, Event& event) const;

private:
    static constexpr std::uint32_t variable = 0xFFFF;
    static constexpr std::uint32_t absent = UINT32_MAX;

    [[nodiscard]] std::uint32_t size_of(Tag tag) const {
        const auto index = static_cast<std::size_t>(tag);
        return index < sizes_.size() ? sizes_[index] : absent;
    }

    std::vector<std::uint32_t> sizes_;  // by tag
};

}  // namespace heapscope
