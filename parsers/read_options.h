// What a caller can ask of the readers.
#pragma once

#include "parsers/input/source.h"

namespace heapscope {

struct ReadOptions {
    unsigned threads = 1;
    Progress* progress = nullptr;
    /// A sample that ends at another time than it began is two samples spliced, though hp2ps takes it as one.
    bool check_sample_ends = true;
};

}  // namespace heapscope
