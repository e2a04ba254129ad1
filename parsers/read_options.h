// What a caller can ask of the readers.
#pragma once

#include <set>

#include "parsers/input/source.h"

namespace heapscope {

struct ReadOptions {
    unsigned threads = 1;
    Progress* progress = nullptr;
    bool messages_as_markers = false;
    bool keep_time_samples = false;              // so that they can be picked by time or capability
    std::set<std::uint64_t> info_tables_wanted;  // by the run's other files
    std::set<std::uint64_t> snapshot_tables;     // these have names already, to which only IPE records can add
    /// A sample that ends at another time than it began is two samples spliced, though hp2ps takes it as one.
    bool check_sample_ends = true;
};

}  // namespace heapscope
