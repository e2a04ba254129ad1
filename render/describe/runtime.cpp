#include "render/describe/runtime.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/text/quantities.h"

namespace heapscope {
namespace {

std::string remark_on(Concern concern, const RuntimeFigures& figures, const Run& run) {
    const RuntimeTotals& totals = figures.totals;
    const std::string look =
        run.has_flag("-h") ? "heapscope leaks on the run's .hp file" : "+RTS -hT, in a build with -rtsopts,";
    switch (concern) {
        case Concern::MostlyGc:
            return fmt::format(
                "{} of the time goes into garbage collection. A heap that grows is the usual cause, and {} shows "
                "whether it does.{}",
                format_percent(100 * std::max(figures.gc_share.value_or(0), figures.gc_cpu_share.value_or(0))), look,
                run.has_flag("-A") ? "" : " If it does not, a larger nursery (+RTS -A64m) means fewer collections.");
        case Concern::LongPause:
            return fmt::format(
                "The program stood still for up to {}. Pauses grow with the live data, and {} shows what that is.{}",
                format_seconds(totals.max_pause.value_or(0)), look,
                run.has_flag("-xn") || run.has_flag("--nonmoving-gc")
                    ? ""
                    : " In a build with -threaded, +RTS --nonmoving-gc shortens them.");
        case Concern::SparseMemory:
            return "Memory in use is far above what is live. A large nursery (-A, times -N) explains that, and so does "
                   "data that lived only between two major collections.";
        case Concern::LargeResidency: break;
    }
    return fmt::format("Up to {} is live at once, and {} shows what it is.", format_bytes(totals.max_live.value_or(0)),
                       look);
}

std::string pause_percentiles(const RuntimeFigures& figures) {
    const auto shown = [&](std::optional<Seconds> pause) { return format_seconds(pause.value_or(figures.resolution)); };
    return fmt::format("(median {}{}, 90% within {}, 99% within {})", figures.median_pause ? "" : "under ",
                       shown(figures.median_pause), shown(figures.p90_pause), shown(figures.p99_pause));
}

std::optional<double> percent(std::optional<double> share) {
    return share ? std::optional(100 * *share) : std::nullopt;
}

template <class Format>
std::string aside(std::optional<double> figure, Format format, std::string_view words) {
    return figure ? fmt::format("({}{})", format(*figure), words) : "";
}

}  // namespace

Section describe_runtime(const Analysis& run) {
    const RuntimeFigures& figures = run.runtime_figures();
    const RuntimeTotals& totals = figures.totals;
    const bool censused = run.profile().has_censuses();
    const auto bytes = [](double size) { return format_bytes(size); };
    const std::string percentiles =
        !run.profile().runtime->pauses.empty()
            ? pause_percentiles(figures)
            : aside(totals.mean_pause > 0 ? totals.mean_pause : std::nullopt, format_seconds, " on average");
    Section section{
        .key = "runtime",
        .label = "Runtime",
        .facts = {{{"elapsed_seconds", "Elapsed", Unit::Time},
                   totals.total_elapsed,
                   aside(totals.total_cpu, format_seconds, " of CPU")},
                  {{"cpu_seconds", "", Unit::Time}, totals.total_cpu},
                  {{"allocated_bytes", "Allocated", Unit::Size},
                   totals.allocated,
                   aside(figures.allocation_rate, bytes, " a second of elapsed time")},
                  {{"allocated_bytes_per_second", "", Unit::Size}, figures.allocation_rate},
                  {{"max_live_bytes", "Maximum residency", Unit::Size}, totals.max_live},
                  {{"max_blocks_bytes", "Blocks in use", Unit::Size}, figures.max_blocks_size},
                  {{"memory_in_use_bytes", "Memory in use", Unit::Size},
                   totals.memory_in_use,
                   figures.most_memory_possible ? "at least; before GHC 9.2 only +RTS -s has the peak" : ""},
                  {{"memory_in_use_exact"}, totals.memory_in_use ? Value(!figures.most_memory_possible) : Value()},
                  {{"copied_bytes", "Copied in GC", Unit::Size}, totals.copied},
                  {{"gc_count", "Collections", Unit::Count},
                   totals.gc_count,
                   aside(totals.major_count, format_count, " major")},
                  {{"major_gc_count", "", Unit::Count}, totals.major_count},
                  {{"gc_seconds", "", Unit::Time}, totals.gc_elapsed},
                  {{"gc_percent", "Time in GC", Unit::Percent},
                   percent(figures.gc_share),
                   censused ? "(raised by the heap censuses)"
                            : aside(percent(figures.gc_cpu_share), format_percent, " of CPU")},
                  {{"gc_cpu_percent", "", Unit::Percent}, percent(figures.gc_cpu_share)},
                  {{"max_pause_seconds", "Longest pause", Unit::Time}, totals.max_pause, percentiles},
                  {{"mean_pause_seconds", "", Unit::Time}, totals.mean_pause},
                  {{"median_pause_seconds", "", Unit::Time}, figures.median_pause},
                  {{"p90_pause_seconds", "", Unit::Time}, figures.p90_pause},
                  {{"p99_pause_seconds", "", Unit::Time}, figures.p99_pause},
                  {{"concurrent_mark_seconds", "Concurrent marking", Unit::Time}, figures.concurrent_marking}}};
    for (const Concern concern : figures.concerns)
        section.remarks.push_back(remark_on(concern, figures, run.profile().run));
    return section;
}

}  // namespace heapscope
