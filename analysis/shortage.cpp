#include "analysis/shortage.h"

#include <fmt/format.h>

namespace heapscope {

Seconds suggested_interval(const Heap& heap) {
    const Seconds length = heap.closed.value_or(heap.censuses.empty() ? 0.1 : heap.censuses.back().time);
    // The timer ticks every millisecond at best; -i0 takes a census at every collection.
    if (length < 0.05) return 0;
    return length < 0.5 ? 0.001 : 0.01;
}

std::string census_shortage(const Profile& profile) {
    const Heap& heap = *profile.heap;
    const auto& censuses = heap.censuses;
    if (!censuses.empty() && std::ranges::all_of(censuses, [](const Census& census) { return census.total == 0; }))
        return "every census is empty. A filter such as +RTS -hcNAME must give the exact name, which may start with $w";
    if (heap.clock == Clock::Sequence || (!censuses.empty() && censuses.back().time > censuses.front().time)) return "";
    if (censuses.empty() && !profile.diagnostics.complete()) {
        const bool writes_at_exit = profile.run.has_flag("-hb") || heap.clock == Clock::Wall;
        return fmt::format(
            "the profile has no censuses: the run was killed before it wrote one{}. Let it finish, or stop it with "
            "Ctrl-C",
            writes_at_exit ? ", which under -hb or in an eventlog can be as late as its exit" : "");
    }
    constexpr std::array by_count{"no censuses", "only one census", "censuses of only one moment"};
    return fmt::format(
        "the profile has {}. Give the program more work, since an idle one takes none, or take them more often with "
        "+RTS -i{}{}",
        by_count.at(std::min(censuses.size(), by_count.size() - 1)), suggested_interval(heap),
        profile.run.has_flag("-i") ? "" : ", which needs a build with -rtsopts");
}

std::string naming_shortage(const Heap& heap, const HeapFigures& figures) {
    const double share = unnamed_share(heap, figures);
    if (share == 0) return "";
    if (std::ranges::all_of(heap.bands,
                            [](const Band& band) { return band.name.is_unnamed() || band.name.is_remainder(); }))
        return "the bands are bare addresses. To name them, give the program's executable after the profile";
    return fmt::format(
        "{:.1f}% of the heap has only an address. To name all of it that is not in shared libraries, give the "
        "program's executable after the profile",
        std::max(0.1, 100 * share));
}

std::string shortage_of(const Profile& profile, const HeapFigures& figures) {
    if (profile.heap) {
        const std::string of_censuses = census_shortage(profile);
        return of_censuses.empty() ? naming_shortage(*profile.heap, figures) : of_censuses;
    }
    if (profile.tree || profile.runtime || !profile.ticky.empty() || !profile.diagnostics.complete()) return "";
    if (profile.format == FileKind::Prof)
        return "this holds a retainer profile's sets but no report; name the run's .hp file beside it, or add +RTS -p";
    return "the eventlog holds no measurements; +RTS -l records the collector, -hT the heap (in a build with "
           "-rtsopts), and -p the time (in a build with -prof)";
}

}  // namespace heapscope
