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

constexpr std::array<Member<BandDigest>, 6> band{{{"peak", &BandDigest::peak},
                                                  {"mean", &BandDigest::mean},
                                                  {"late_mean", &BandDigest::late_mean},
                                                  {"at_heap_peak", &BandDigest::at_heap_peak},
                                                  {"objects", &BandDigest::objects},
                                                  {"leak", &BandDigest::leak}}};
constexpr std::array<Member<HeapDigest>, 6> heap{{{"censuses", &HeapDigest::censuses},
                                                  {"seconds", &HeapDigest::duration},
                                                  {"peak_noise", &HeapDigest::peak_noise},
                                                  {"mean_noise", &HeapDigest::mean_noise},
                                                  {"peak_censuses", &HeapDigest::peak_censuses},
                                                  {"omitted_below", &HeapDigest::omitted_below}}};
constexpr std::array<Member<CentreDigest>, 2> centre{
    {{"alloc_bytes", &CentreDigest::bytes}, {"seconds", &CentreDigest::time}}};
constexpr std::array<Member<CostDigest>, 3> costs{{{"seconds", &CostDigest::time},
                                                   {"rounding", &CostDigest::rounding},
                                                   {"omitted_below", &CostDigest::omitted_below}}};
constexpr std::array<Member<CostDigest, std::optional<double>>, 1> optional_costs{
    {{"alloc_bytes", &CostDigest::bytes}}};
constexpr std::array<Member<RuntimeDigest>, 1> runtime{{{"live_leak", &RuntimeDigest::live_leak}}};
constexpr std::array<Member<RuntimeDigest, std::optional<double>>, 7> optional_runtime{
    {{"allocated_bytes", &RuntimeDigest::allocated},
     {"max_live_bytes", &RuntimeDigest::max_live},
     {"memory_in_use_bytes", &RuntimeDigest::memory_in_use},
     {"gc_count", &RuntimeDigest::gc_count},
     {"gc_seconds", &RuntimeDigest::gc_time},
     {"max_pause_seconds", &RuntimeDigest::max_pause},
     {"elapsed_seconds", &RuntimeDigest::elapsed}}};

}  // namespace heapscope::baseline_layout
