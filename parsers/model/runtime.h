// What the runtime says about memory and garbage collection.
#pragma once

#include <deque>
#include <optional>

#include "parsers/model/units.h"

namespace heapscope {

/// Each is absent if the input does not give it.
struct RuntimeTotals {
    std::optional<double> allocated;
    std::optional<double> copied;
    std::optional<double> max_live;
    std::optional<double> memory_in_use;
    std::optional<double> gc_count;
    std::optional<double> major_count;
    std::optional<Seconds> gc_cpu;
    std::optional<Seconds> gc_elapsed;
    std::optional<Seconds> mutator_cpu;
    std::optional<Seconds> total_cpu;
    std::optional<Seconds> total_elapsed;
    std::optional<Seconds> max_pause;
    std::optional<Seconds> mean_pause;
};

struct Reading {
    Seconds time = 0;
    Bytes bytes = 0;
};

struct Interval {
    Seconds time = 0;  // of its start
    Seconds length = 0;
};

struct Collection {
    Seconds time = 0;
    Bytes copied = 0;
    bool major = false;
};

/// Series are in order of wall time.
struct Runtime {
    RuntimeTotals stated;

    Seconds start = 0;
    Seconds end = 0;
    Seconds resolution = 0;               // to which pauses are rounded
    bool misses_returned_memory = false;  // before GHC 9.2, a log has the heap's size only after memory is returned
    std::deque<Reading> live;             // after major collections
    std::deque<Reading> live_bound;       // after every collection; a minor one counts all older data as live
    std::deque<Reading> heap_size;        // taken from the operating system
    std::deque<Reading> blocks_size;      // of that, what is in use
    std::deque<Reading> allocated;        // since the reading before
    std::deque<Collection> collections;
    std::deque<Interval> pauses;            // they do not overlap
    std::deque<Interval> concurrent_marks;  // of the nonmoving collector, while the program runs
};

}  // namespace heapscope
