// Where the heap and the call tree meet.
#pragma once

#include <optional>

#include "parsers/model/call_tree.h"
#include "parsers/model/heap.h"

namespace heapscope {

/// The census nearest to `time`, or the largest. Throws if there is none.
[[nodiscard]] const Census& census_at(const Heap& heap, std::optional<Seconds> time);

/// A census as a tree whose cost is its bytes. Bands that are not stacks hang directly from the root.
[[nodiscard]] CallTree tree_of_census(const Heap& heap, const Census& census);

struct Retention {
    CostCentre centre;
    double allocated = 0;
    double mean_retained = 0;
    Bytes peak_retained = 0;
};

struct Retentions {
    std::vector<Retention> rows;
    std::size_t rest_count = 0;
    Retention rest;  // without a peak, since peaks do not add up
};

/// What each cost centre allocates beside what stays live of it, by falling mean. Bands whose stack is not known are
/// left out. Empty unless the bands are stacks.
[[nodiscard]] Retentions retention_by_centre(const Heap& heap, const CallTree& tree, std::size_t top);

}  // namespace heapscope
