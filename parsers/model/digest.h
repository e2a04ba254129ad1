// The few figures of a run that comparing it with another needs. A baseline file stores exactly this.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "parsers/model/heap.h"
#include "parsers/model/run.h"

namespace heapscope {

/// Sizes are whole numbers of bytes, so that a stored digest equals the one it was made from.
struct BandMeasurements {
    double peak = 0;
    double mean = 0;
    double late_mean = 0;  // over the run's last third, when caches are full
    double at_heap_peak = 0;
    double objects = 0;
    double leak = 0;  // its growth, if it is a suspect
    std::string source;
};

/// Its times leave GC pauses out where those are known, so that a .hp and an eventlog, or two machines, agree.
struct HeapMeasurements {
    Breakdown breakdown = Breakdown::Unknown;
    double censuses = 0;
    Seconds duration = 0;
    BandMeasurements whole;
    double peak_noise = 0;                          // how much higher the true peak may have been, between two censuses
    double mean_noise = 0;                          // how far sampling may have moved the mean
    double peak_censuses = 0;                       // how many in a row saw the heap near its peak
    double omitted_below = 0;                       // a band with a smaller mean may be missing
    std::map<std::string, BandMeasurements> bands;  // by stable key
};

struct CentreMeasurements {
    double bytes = 0;
    Seconds time = 0;
    std::string source;
};

/// Of the program itself, without the runtime's overheads.
struct CostMeasurements {
    std::optional<double> bytes;
    Seconds time = 0;
    double rounding = 0;  // by how many bytes a cost centre's figure can be off, under plain -p
    double omitted_below = 0;
    std::map<std::string, CentreMeasurements> centres;  // by stable key
};

struct RuntimeMeasurements {
    std::optional<double> allocated;
    std::optional<double> max_live;
    std::optional<double> memory_in_use;
    std::optional<double> gc_count;
    std::optional<Seconds> gc_time;
    std::optional<Seconds> max_pause;
    std::optional<Seconds> elapsed;
    double live_leak = 0;  // the growth of the live bytes, if there is no heap profile and they leak
};

struct Measurements {
    std::string file;
    Run run;
    std::string selection;  // the options that the run was seen through
    bool finished = true;
    std::optional<HeapMeasurements> heap;
    std::optional<CostMeasurements> costs;
    std::optional<RuntimeMeasurements> runtime;
};

}  // namespace heapscope
