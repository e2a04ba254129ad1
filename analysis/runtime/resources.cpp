#include "analysis/runtime/resources.h"

#include <algorithm>

#include "analysis/leaks/leaks.h"
#include "parsers/band_names.h"

namespace heapscope {
namespace {

/// A pool may grow by fewer threads than this.
constexpr double least_threads = 100;
/// malloc's arenas and the stacks of the system's threads grow by less. The runtime also fills a buffer for each
/// capability's events, and one more.
constexpr double least_outside = 8 << 20;
constexpr double eventlog_buffer = 2 << 20;

std::optional<Leak> growth_in(const std::vector<Reading>& readings) {
    Heap heap{.clock = Clock::Wall, .bands = {{.name = "all"}}};
    for (const auto [time, bytes] : readings) heap.censuses.push_back({time, bytes, {{BandId(0), bytes}}});
    const LeakReport report = find_leaks(heap, measure(heap));
    const auto growth =
        std::ranges::find_if(report.leaks, [](const Leak& leak) { return leak.kind != LeakKind::BuildUp; });
    return growth != report.leaks.end() ? std::optional(*growth) : std::nullopt;
}

void add_thread_leaks(std::vector<ResourceLeak>& leaks, const ThreadHistory& history) {
    for (const ThreadGroup& group : history.groups) {
        if (static_cast<double>(group.alive) < least_threads) continue;
        std::vector<Reading> readings;
        for (const double alive : alive_over_time(group))
            readings.push_back({history.start + history.stretch * static_cast<double>(readings.size() + 1),
                                static_cast<Bytes>(alive * thread_bytes)});
        const auto leak = growth_in(readings);
        if (leak && leak->growth / thread_bytes >= least_threads)
            leaks.push_back({Resource::Threads,
                             group.label.empty() ? "threads without a label" : "threads " + group.label,
                             leak->growth / thread_bytes, leak->since, leak->until, group});
    }
    std::ranges::stable_sort(leaks, std::greater{}, &ResourceLeak::growth);
}

}  // namespace

std::vector<double> alive_over_time(const ThreadGroup& group) {
    std::vector<double> alive;
    for (std::size_t i = 0; i < group.started_by.size(); ++i)
        alive.push_back(static_cast<double>(group.started_by[i] - group.finished_by[i]));
    return alive;
}

std::vector<ResourceLeak> find_resource_leaks(const Profile& run) {
    std::vector<ResourceLeak> leaks;
    if (run.runtime) add_thread_leaks(leaks, run.runtime->threads);

    std::vector<Reading> outside;
    for (const Resident& reading : run.resident) outside.push_back({reading.time, reading.outside});
    const double buffers = run.runtime ? eventlog_buffer * (run.runtime->capabilities.value_or(1) + 1) : 0;
    if (const auto leak = outside.empty() ? std::nullopt : growth_in(outside);
        leak && leak->growth >= least_outside + buffers)
        leaks.insert(leaks.begin(),
                     {Resource::OutsideMemory, "(outside the Haskell heap)", leak->growth, leak->since, leak->until});
    return leaks;
}

std::optional<double> late_growth_of(Resource resource, const Profile& run) {
    if (resource == Resource::OutsideMemory) {
        if (run.resident.empty()) return std::nullopt;
        const auto early = std::ranges::lower_bound(run.resident, run.resident.back().time / 3, {}, &Resident::time);
        return static_cast<double>(
            std::ranges::max_element(early, run.resident.end(), {}, &Resident::outside)->outside - early->outside);
    }
    if (!run.runtime || run.runtime->threads.groups.empty()) return std::nullopt;
    double growth = 0;
    for (const ThreadGroup& group : run.runtime->threads.groups) {
        const std::vector<double> alive = alive_over_time(group);
        growth += std::max(0.0, alive.back() - alive[alive.size() / 3]);
    }
    return growth;
}

bool do_finalisers_grow(const Heap& heap, const HeapFigures& figures) {
    constexpr double telling_growth = 4096;
    double growth = 0;
    for (const BandId id : heap.bands.ids()) {
        const Name& name = heap.bands[id].name;
        if (name.text() == "WEAK" || is_c_finaliser_list(name)) growth += figures.bands[id].fitted_growth;
    }
    return growth >= telling_growth;
}

std::vector<ThreadGroup> thread_groups_of(const Profile& run) {
    std::vector<ThreadGroup> groups = run.runtime ? run.runtime->threads.groups : std::vector<ThreadGroup>{};
    if (groups.empty() && !run.snapshots.empty()) {
        std::map<std::string, ThreadGroup> by_pattern;
        for (const ObjectKind& kind : run.snapshots.back().kinds) {
            if (kind.role != Role::Thread || kind.state == thread_state::finished) continue;
            const auto [entry, is_new] =
                by_pattern.try_emplace(label_pattern(kind.table.label), ThreadGroup{kind.table.label});
            if (entry->second.label != kind.table.label) entry->second.label = entry->first;
            entry->second.alive += kind.objects.count;
            entry->second.states[kind.state] += kind.objects.count;
        }
        for (auto& [pattern, group] : by_pattern) groups.push_back(std::move(group));
    }
    std::ranges::sort(groups, [](const ThreadGroup& a, const ThreadGroup& b) {
        return std::tie(b.alive, b.started, a.label) < std::tie(a.alive, a.started, b.label);
    });
    return groups;
}

}  // namespace heapscope
