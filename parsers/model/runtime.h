// What the runtime says about memory and garbage collection.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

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
    std::optional<double> slop;     // unused ends of blocks, at its most
    std::optional<double> balance;  // of parallel collections, from 0 if one thread does all to 1
};

/// All collections of one generation.
struct GenerationTotals {
    double count = 0;
    double parallel_count = 0;
    std::optional<Seconds> elapsed;
    std::optional<Seconds> max_pause;
    std::optional<double> copied;

    [[nodiscard]] std::optional<Seconds> mean_pause() const {
        return elapsed && count > 0 ? std::optional(*elapsed / count) : std::nullopt;
    }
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
    std::uint16_t generation = 0;
    std::uint32_t threads = 1;
    Seconds pause = 0;
    Seconds wait = 0;    // before the pause, for all threads to stop
    Bytes balanced = 0;  // of what it copied, as far as that was evenly shared among its threads
    // Only an eventlog has these, and they are as the collection left them.
    Bytes slop = 0;
    Bytes free = 0;
    Bytes memory_in_use = 0;
    Bytes before_returning = 0;  // memory to the system; only from GHC 9.2
};

/// The threads that have one label. Labels that differ only in their numbers are one, with `#` for those.
struct ThreadGroup {
    std::string label;  // empty for those without any
    std::int64_t started = 0;
    std::int64_t alive = 0;                      // just before shutdown
    std::map<std::string, std::int64_t> states;  // of those
    // Up to the end of each of the run's equal stretches:
    std::vector<std::int64_t> started_by;
    std::vector<std::int64_t> finished_by;
};

struct ThreadHistory {
    Seconds start = 0;
    Seconds stretch = 0;
    std::vector<ThreadGroup> groups;
};

/// What the system says that the process has in RAM. Only `record` measures it.
struct Resident {
    Seconds time = 0;
    Bytes heap = 0;     // within the Haskell heap
    Bytes outside = 0;  // all else that no file backs
};

/// Series are in order of wall time.
struct Runtime {
    RuntimeTotals stated;
    std::vector<GenerationTotals> stated_generations;  // youngest first
    std::optional<Bytes> nursery;                      // of one capability
    std::optional<std::uint32_t> capabilities;
    ThreadHistory threads;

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
