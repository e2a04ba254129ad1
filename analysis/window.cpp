#include "analysis/window.h"

#include <algorithm>

#include "parsers/error.h"
#include "parsers/model/census_builder.h"
#include "parsers/quantity.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

template <class Series>
void keep_within(Series& series, const Window& window) {
    std::erase_if(series, [&](const auto& timed) { return !window.holds(timed.time); });
}

void window_heap(Heap& heap, const Window& window) {
    if (heap.censuses.empty()) return;
    const Seconds first = heap.censuses.front().time;
    const Seconds last = heap.censuses.back().time;
    keep_within(heap.censuses, window);
    if (heap.censuses.empty())
        throw Error("no census lies between --since and --until; they were taken from {} s to {} s", first, last);
    if (heap.censuses.back().time < last) {
        heap.last_retainers.clear();
        for (Band& band : heap.bands) band.objects = {};
    }
    drop_unused_bands(heap);
}

/// To the nearest stretch. What threads were blocked on is known only at the end.
void window_threads(ThreadHistory& threads, const Window& window) {
    if (threads.groups.empty()) return;
    const auto stretches = static_cast<double>(threads.groups.front().started_by.size());
    const auto index_of = [&](Seconds time) {
        return static_cast<std::ptrdiff_t>(std::clamp(time / threads.stretch, 0.0, stretches - 1));
    };
    const std::ptrdiff_t first = index_of(window.since);
    const std::ptrdiff_t last = std::max(first, index_of(window.until));
    threads.start = static_cast<double>(first) * threads.stretch;
    for (ThreadGroup& group : threads.groups) {
        if (last + 1 < std::ssize(group.started_by)) group.states.clear();
        const std::int64_t earlier = first > 0 ? group.started_by.begin()[first - 1] : 0;
        for (auto* const series : {&group.started_by, &group.finished_by})
            *series = {series->begin() + first, series->begin() + last + 1};
        group.started = group.started_by.back() - earlier;
        group.alive = group.started_by.back() - group.finished_by.back();
    }
}

void window_runtime(Runtime& runtime, const Window& window) {
    if (window.since > runtime.end) throw Error("--since is later than the end of the run, at {} s", runtime.end);
    runtime.stated = {};
    runtime.stated_generations.clear();
    window_threads(runtime.threads, window);
    runtime.start = window.since;
    runtime.end = std::min(runtime.end, window.until);
    for (auto* series :
         {&runtime.live, &runtime.live_bound, &runtime.heap_size, &runtime.blocks_size, &runtime.allocated})
        keep_within(*series, window);
    keep_within(runtime.collections, window);
    for (auto* intervals : {&runtime.pauses, &runtime.concurrent_marks}) {
        keep_within(*intervals, window);
        if (!intervals->empty())
            intervals->back().length = std::min(intervals->back().length, runtime.end - intervals->back().time);
    }
}

void recount(CallTree& tree) {
    for (Node& node : tree.nodes) node.self = {};
    for (const TimeSample& sample : tree.samples) ++tree.nodes[sample.node].self.ticks;
    tree.total = {static_cast<double>(tree.samples.size())};
}

}  // namespace

Seconds resolve_moment(std::string_view option, const std::string& text, const std::vector<Marker>& markers,
                       Seconds after) {
    if (const auto time = parse_seconds(text)) return *time;
    const auto later = std::ranges::upper_bound(markers, after, {}, &Marker::time);
    auto found = std::ranges::find(later, markers.end(), text, &Marker::text);
    if (found == markers.end())
        found = std::find_if(later, markers.end(), [&](const Marker& marker) { return contains(marker.text, text); });
    if (found != markers.end()) return found->time;
    const char* const searched = after >= 0 ? " after --since" : "";
    throw Error("{} {}: this is neither a time, such as 1.5 or 300ms, nor the text of a marker{}", option, text,
                markers.empty() ? " (the profile has none)" : searched);
}

Window resolve_window(const std::string& since, const std::string& until, const std::vector<Marker>& markers) {
    Window window;
    if (!since.empty()) window.since = resolve_moment("--since", since, markers);
    if (!until.empty()) window.until = resolve_moment("--until", until, markers, since.empty() ? -1 : window.since);
    if (window.since > window.until)
        throw Error("--since ({} s) is later than --until ({} s)", window.since, window.until);
    return window;
}

void apply_window(Profile& profile, const Window& window) {
    if (window == Window{}) return;
    // The window is on the heap's clock. What keeps another clock, or none, cannot be cut to it.
    const bool wall = !profile.heap || profile.heap->clock == Clock::Wall;
    const bool timed_tree = wall && profile.tree && !profile.tree->samples.empty();
    const bool timed_runtime =
        wall && profile.runtime &&
        !(profile.runtime->allocated.empty() && profile.runtime->pauses.empty() && profile.runtime->live.empty());
    if (!profile.heap && !timed_tree && !timed_runtime)
        throw Error("{}: this holds totals for the whole run, so --since and --until cannot apply", profile.file);
    if ((profile.tree && !timed_tree) || (profile.runtime && !timed_runtime) || !profile.ticky.empty()) {
        profile.diagnostics.note(
            "--since and --until do not apply to a report's or the runtime's totals, which still cover the whole run");
    }

    keep_within(profile.markers, window);
    if (wall) keep_within(profile.snapshots, window);
    // Resident memory keeps wall time, so under another clock it cannot be cut to the window.
    std::erase_if(profile.resident, [&](const Resident& reading) { return !wall || !window.holds(reading.time); });
    if (profile.format == FileKind::Snapshot) {  // their censuses are numbered from 1
        Seconds number = 0;
        std::erase_if(profile.snapshots, [&](const Snapshot& /*each*/) { return !window.holds(++number); });
    }
    if (profile.heap) window_heap(*profile.heap, window);
    if (timed_runtime) window_runtime(*profile.runtime, window);
    if (timed_tree) {
        keep_within(profile.tree->samples, window);
        recount(*profile.tree);
    }
}

void keep_capability(Profile& profile, std::uint32_t capability) {
    if (!profile.tree || profile.tree->samples.empty())
        throw Error(
            "--capability: {} has no time samples; +RTS -p -l records them in the eventlog (without -hc, which can "
            "garble it), and a .prof beside it "
            "takes their place",
            profile.file);
    auto& samples = profile.tree->samples;
    const std::uint32_t highest = std::ranges::max(samples, {}, &TimeSample::capability).capability;
    if (capability > highest) throw Error("--capability {}: the run's capabilities are 0 to {}", capability, highest);
    std::erase_if(samples, [&](const TimeSample& sample) { return sample.capability != capability; });
    recount(*profile.tree);
}

}  // namespace heapscope
