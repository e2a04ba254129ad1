// The few figures of a run that comparing it with another needs. A baseline file stores these.
#pragma once

#include <map>

#include "parsers/model/heap.h"
#include "parsers/model/run.h"

namespace heapscope {

/// Of the bands that share a stable key. Sizes are whole numbers of bytes, so that what is stored equals what it was
/// made from.
struct BandMeasurements {
    double peak = 0;
    double mean = 0;
    double middle_mean = 0;  // over the run's middle third
    double late_mean = 0;    // over its last third
    double at_heap_peak = 0;
    double objects = 0;

    Name name;  // the key
    SourceSpan source;
    std::optional<Name> former;  // its key in a baseline, if it has been renamed since
};

struct HeapMeasurements {
    Breakdown breakdown = Breakdown::Unknown;
    double censuses = 0;
    Seconds duration = 0;  // of the program's running, without GC pauses
    BandMeasurements whole;
    std::optional<double> live_peak;  // with what the censuses miss, if the run's live bytes are known
    std::optional<double> live_mean;
    double mean_error = 0;                          // the standard error of the mean, from sampling
    std::vector<double> totals;                     // of the censuses, largest first; not stored
    double omitted_below = 0;                       // a band with a smaller mean may be missing
    std::map<std::string, BandMeasurements> bands;  // by stable key

    [[nodiscard]] bool may_omit(const BandMeasurements& band) const {
        return band.mean < omitted_below || (band.name.as<Name::Uncounted>() != nullptr && !live_mean);
    }
};

struct CentreMeasurements {
    double bytes = 0;
    Seconds time = 0;

    Name name;  // the key
    SourceSpan source;
    std::optional<Name> former;  // its key in a baseline, if it has been renamed since
};

/// Of the program itself, without the runtime's overheads.
struct CostMeasurements {
    std::optional<double> bytes;
    Seconds time = 0;
    double rounding = 0;                  // by how many bytes a cost centre's figure can be off, under plain -p
    std::optional<double> omitted_below;  // a cost centre that allocates less, and takes little time, may be missing
    std::map<std::string, CentreMeasurements> centres;  // by stable key

    [[nodiscard]] bool may_omit(const CentreMeasurements& centre) const {
        return omitted_below && centre.bytes <= *omitted_below && centre.time <= time / 1000;
    }
};

struct RuntimeMeasurements {
    std::optional<double> allocated;
    std::optional<double> max_live;
    std::optional<double> memory_in_use;
    std::optional<double> gc_count;
    std::optional<Seconds> gc_time;
    std::optional<Seconds> max_pause;
    std::optional<Seconds> elapsed;
    std::optional<BandMeasurements> live;  // the live bytes over time, if there is no heap profile
};

struct Measurements {
    std::string file;
    Run run;
    std::string selection;  // the options that the run was seen through
    bool finished = true;
    std::optional<std::string> arguments_digest;
    std::optional<HeapMeasurements> heap;
    std::optional<CostMeasurements> costs;
    std::optional<RuntimeMeasurements> runtime;
    // Over the last two thirds of the run:
    std::optional<double> thread_growth;
    std::optional<double> outside_growth;
    // Only in a suite:
    std::optional<std::string> scenario;
    std::optional<std::string> command_digest;
    std::optional<double> work;
};

class Analysis;
[[nodiscard]] Measurements measurements_of(const Analysis& run);

/// Without the bands and cost centres too small to decide anything, which keeps a stored baseline small.
[[nodiscard]] Measurements trimmed(const Measurements& measurements);

}  // namespace heapscope
