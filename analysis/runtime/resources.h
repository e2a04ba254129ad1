// Leaks that no census shows as such: threads that never finish, and memory outside the Haskell heap.
#pragma once

#include <string>
#include <vector>

#include "analysis/heap/figures.h"
#include "parsers/model/profile.h"

namespace heapscope {

enum class Resource : std::uint8_t { Threads, OutsideMemory };

constexpr double thread_bytes = 1024;

struct ResourceLeak {
    Resource resource = Resource::Threads;
    std::string name;   // what rules and acceptances know it by
    double growth = 0;  // in threads, or in bytes
    Seconds since = 0;
    Seconds until = 0;
    ThreadGroup threads;

    /// For threads, about the least that they take.
    [[nodiscard]] double bytes() const { return resource == Resource::Threads ? growth * thread_bytes : growth; }
};

/// They are judged by the same method as a heap's bands. Worst first.
[[nodiscard]] std::vector<ResourceLeak> find_resource_leaks(const Profile& run);

/// From the end of the run's first third to its end, whether or not that is a leak. Nothing if it was not measured.
[[nodiscard]] std::optional<double> late_growth_of(Resource resource, const Profile& run);

/// Whether the objects behind foreign pointers pile up, which would explain growth outside the heap.
[[nodiscard]] bool do_finalisers_grow(const Heap& heap, const HeapFigures& figures);

/// By label, with most alive first. Without an eventlog's, those of the last snapshot, whose starts are not known.
[[nodiscard]] std::vector<ThreadGroup> thread_groups_of(const Profile& run);

/// At the end of each stretch.
[[nodiscard]] std::vector<double> alive_over_time(const ThreadGroup& group);

}  // namespace heapscope
