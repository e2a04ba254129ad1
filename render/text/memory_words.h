// The one vocabulary for the parts of a program's memory.
#pragma once

#include <string_view>

#include "analysis/runtime/account.h"

namespace heapscope {

struct MemoryWords {
    std::string_view key;
    std::string_view name;
    std::string_view meaning;
};

[[nodiscard]] inline const MemoryWords& words_for(MemoryPart part) {
    static constexpr std::array<MemoryWords, memory_part_count> words{{
        {"live_bytes", "live data", "what the program can still reach"},
        {"pinned_waste_bytes", "pinned waste", "blocks kept by a few small ByteStrings"},
        {"nursery_bytes", "nursery", "where new objects are made (-A, times -N)"},
        {"bookkeeping_bytes", "bookkeeping", "block descriptors and unused ends of blocks"},
        {"collection_room_bytes", "room to collect", "uncollected old data, and space to copy into"},
        {"unreturned_bytes", "not yet returned", "free, but not yet given back to the system"},
        {"outside_heap_bytes", "outside the heap", "malloc, C libraries and system threads"},
    }};
    return words.at(static_cast<std::size_t>(part));
}

constexpr std::array memory_parts{MemoryPart::Live,        MemoryPart::PinnedWaste, MemoryPart::Nursery,
                                  MemoryPart::Bookkeeping, MemoryPart::Room,        MemoryPart::Unreturned,
                                  MemoryPart::Outside};

}  // namespace heapscope
