// What the runtime keeps outside the heap about its threads and pointers, from which a walk starts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "capture/heap/target.h"

namespace heapscope {

struct RuntimeState {
    std::vector<Address> capabilities;
    std::vector<Address> stable_pointers;
    std::vector<Address> thread_lists;  // the first of each
    std::vector<Address> weak_lists;
    std::vector<Address> possible_weak_lists;            // one that starts with a weak pointer is such a list
    std::vector<Address> kept_cafs;                      // lists of those that the runtime never frees
    std::map<std::uint64_t, std::string> thread_labels;  // by thread number; from GHC 9.6 they are in the heap
    bool has_compact_regions = false;
    bool is_after_major_collection = false;
    std::uint64_t collections = 0;
};

constexpr std::size_t longest_label = 200;

/// The program must be paused.
[[nodiscard]] RuntimeState read_runtime_state(const Target& target);

}  // namespace heapscope
