// Reads the runtime's record of a Haskell thread, as in rts/storage/TSO.h.
#pragma once

#include <string>
#include <vector>

#include "capture/heap/layouts.h"
#include "capture/heap/runtime_state.h"

namespace heapscope {

struct HaskellThread {
    std::uint64_t number = 0;
    std::string label;
    std::string_view state;
    bool is_bound = false;  // to a thread of the system, as the main one is
    bool is_root = false;   // the scheduler keeps it, and not only what it waits for
    std::uint32_t words = 0;
    std::vector<Address> pointers;  // its stack is first
    Address link = 0;               // to its place in a queue
    Address next = 0;               // in its generation's list
};

[[nodiscard]] HaskellThread read_thread(Address address, const Target& target, const MemoryCopy& memory,
                                        const RuntimeState& runtime);

}  // namespace heapscope
