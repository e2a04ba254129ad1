// The names in a baseline file, which its reader and its writer share.
#pragma once

#include <array>
#include <string_view>

#include "parsers/model/digest.h"

namespace heapscope::baseline_layout {

constexpr const char* version_key = "heapscope_baseline";
constexpr int version = 1;

template <class Owner, class Number = double>
struct Member {
    const char* key;
    Number Owner::* place;
};

constexpr std::array<Member<BandMeasurements>, 6> band{{{"peak", &BandMeasurements::peak},
                                                        {"mean", &BandMeasurements::mean},
                                                        {"late_mean", &BandMeasurements::late_mean},
                                                        {"at_heap_peak", &BandMeasurements::at_heap_peak},
                                                        {"objects", &BandMeasurements::objects},
                                                        {"leak", &BandMeasurements::leak}}};
constexpr std::array<Member<HeapMeasurements>, 6> heap{{{"censuses", &HeapMeasurements::censuses},
                                                        {"seconds", &HeapMeasurements::duration},
                                                        {"peak_noise", &HeapMeasurements::peak_noise},
                                                        {"mean_noise", &HeapMeasurements::mean_noise},
                                                        {"peak_censuses", &HeapMeasurements::peak_censuses},
                                                        {"omitted_below", &HeapMeasurements::omitted_below}}};
constexpr std::array<Member<CentreMeasurements>, 2> centre{
    {{"alloc_bytes", &CentreMeasurements::bytes}, {"seconds", &CentreMeasurements::time}}};
constexpr std::array<Member<CostMeasurements>, 3> costs{{{"seconds", &CostMeasurements::time},
                                                         {"rounding", &CostMeasurements::rounding},
                                                         {"omitted_below", &CostMeasurements::omitted_below}}};
constexpr std::array<Member<CostMeasurements, std::optional<double>>, 1> optional_costs{
    {{"alloc_bytes", &CostMeasurements::bytes}}};
constexpr std::array<Member<RuntimeMeasurements>, 1> runtime{{{"live_leak", &RuntimeMeasurements::live_leak}}};
constexpr std::array<Member<RuntimeMeasurements, std::optional<double>>, 7> optional_runtime{
    {{"allocated_bytes", &RuntimeMeasurements::allocated},
     {"max_live_bytes", &RuntimeMeasurements::max_live},
     {"memory_in_use_bytes", &RuntimeMeasurements::memory_in_use},
     {"gc_count", &RuntimeMeasurements::gc_count},
     {"gc_seconds", &RuntimeMeasurements::gc_time},
     {"max_pause_seconds", &RuntimeMeasurements::max_pause},
     {"elapsed_seconds", &RuntimeMeasurements::elapsed}}};

}  // namespace heapscope::baseline_layout
