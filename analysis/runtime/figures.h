// The figures of the runtime and its garbage collector.
#pragma once

#include <vector>

#include "parsers/model/runtime.h"

namespace heapscope {

struct RuntimeFigures {
    RuntimeTotals totals;            // as stated, or else from the series
    std::optional<double> gc_share;  // of elapsed time
    std::optional<double> gc_cpu_share;
    std::optional<double> allocation_rate;  // bytes in a second of elapsed time
    Seconds resolution = 0;                 // a percentile that is missing beside a longest pause lies under this
    std::optional<Seconds> median_pause;
    std::optional<Seconds> p90_pause;
    std::optional<Seconds> p99_pause;
    std::optional<double> most_memory_possible;  // where the memory in use is only a lower bound
    std::optional<double> max_blocks_size;
    std::optional<Seconds> concurrent_marking;
    std::vector<GenerationTotals> generations;  // youngest first
    std::vector<Collection> worst_pauses;       // longest first
    std::optional<Seconds> waiting;             // for threads to stop, which the pauses leave out
    std::optional<Seconds> longest_wait;
    std::uint32_t gc_threads = 1;
};

/// A series of live bytes without the collection at exit, which finds the program's data already gone.
[[nodiscard]] std::deque<Reading> before_exit(std::deque<Reading> live, const Runtime& runtime);

/// A value for each of at most so many equal stretches of the run, at its middle.
struct TimeSeries {
    std::vector<Seconds> times;
    std::vector<double> values;
};
[[nodiscard]] TimeSeries longest_pauses(const Runtime& runtime, std::size_t most_buckets);
/// In bytes a second. What was allocated between two readings is spread evenly over the time between them.
[[nodiscard]] TimeSeries allocation_rates(const Runtime& runtime, std::size_t most_buckets);

[[nodiscard]] RuntimeFigures measure(const Runtime& runtime);

}  // namespace heapscope
