// Divides the memory that a run holds into parts that add up. docs/memory.md explains each.
#pragma once

#include <algorithm>
#include <array>

#include "analysis/runtime/settings.h"

namespace heapscope {

enum class MemoryPart : std::uint8_t { Live, PinnedWaste, Nursery, Bookkeeping, Room, Unreturned, Outside };
constexpr std::size_t memory_part_count = 7;

struct MemoryAccount {
    std::optional<Seconds> time;
    std::array<std::optional<Bytes>, memory_part_count> parts;  // one that the input cannot tell is counted in the room

    std::optional<Bytes>& operator[](MemoryPart part) { return parts.at(static_cast<std::size_t>(part)); }
    [[nodiscard]] Bytes size_of(MemoryPart part) const { return parts.at(static_cast<std::size_t>(part)).value_or(0); }
    [[nodiscard]] Bytes total() const {
        Bytes sum = 0;
        for (const auto& part : parts) sum += part.value_or(0);
        return sum;
    }
    [[nodiscard]] MemoryPart largest() const {
        return static_cast<MemoryPart>(std::ranges::max_element(parts) - parts.begin());
    }
};

struct MemoryHistory {
    std::optional<MemoryAccount> peak;
    std::vector<MemoryAccount> over_time;  // at most about a thousand, with the peak among them
    std::optional<Bytes>
        most_occupied;  // by anything, between collections; the rest of the peak was space to copy into
};

/// `uncounted` is what the live data has beyond each census, and `uncounted_at_peak` the same for the two peaks.
[[nodiscard]] MemoryHistory account_for_memory(const Profile& run, const RuntimeFigures& figures,
                                               const std::vector<Bytes>& uncounted, Bytes uncounted_at_peak);

}  // namespace heapscope
