#include "render/describe/runtime.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/text/quantities.h"

namespace heapscope {
namespace {

std::string remark_on(Concern concern, const RuntimeFigures& figures) {
    const RuntimeTotals& totals = figures.totals;
    switch (concern) {
        case Concern::MostlyGc:
            return fmt::format(
                "{} of the time goes into garbage collection. If the heap grows, that is the cause: profile it with "
                "+RTS -hT -l. If not, a larger nursery (+RTS -A64m) means fewer collections.",
                format_percent(100 * std::max(figures.gc_share.value_or(0), figures.gc_cpu_share.value_or(0))));
        case Concern::LongPause:
            return fmt::format(
                "The program stood still for up to {}. Pauses grow with the live data: find it with +RTS -hT -l, or "
                "try +RTS --nonmoving-gc.",
                format_seconds(totals.max_pause.value_or(0)));
        case Concern::SparseMemory:
            return "Memory in use is far above what is live. A large nursery (-A, times -N) explains that; so do "
                   "pinned ByteStrings that fragment the heap, which +RTS -l shows as a gap between heap size and live "
                   "bytes.";
        case Concern::LargeResidency: break;
    }
    return fmt::format(
        "Up to {} is live at once. +RTS -hT -l shows what it is, without a rebuild, and heapscope leaks says whether "
        "it keeps growing.",
        format_bytes(totals.max_live.value_or(0)));
}

std::optional<double> percent(std::optional<double> share) {
    return share ? std::optional(100 * *share) : std::nullopt;
}

template <class Format>
std::string aside(std::optional<double> figure, Format format, std::string_view words) {
    return figure ? fmt::format("({}{})", format(*figure), words) : "";
}

}  // namespace

Section describe_runtime(const RuntimeFigures& figures, bool censused) {
    const RuntimeTotals& totals = figures.totals;
    const auto bytes = [](double size) { return format_bytes(size); };
    const std::string percentiles =
        figures.median_pause
            ? fmt::format("(median {}, 90% under {}, 99% under {})", format_seconds(*figures.median_pause),
                          format_seconds(figures.p90_pause.value_or(0)), format_seconds(figures.p99_pause.value_or(0)))
            : aside(totals.mean_pause, format_seconds, " on average");
    Section section{
        .key = "runtime",
        .label = "Runtime",
        .facts = {{{"elapsed_seconds", "Elapsed", Unit::Time},
                   totals.total_elapsed,
                   aside(totals.total_cpu, format_seconds, " of CPU")},
                  {{"cpu_seconds", "", Unit::Time}, totals.total_cpu},
                  {{"allocated_bytes", "Allocated", Unit::Size},
                   totals.allocated,
                   aside(figures.allocation_rate, bytes, "/s")},
                  {{"allocated_bytes_per_second", "", Unit::Size}, figures.allocation_rate},
                  {{"max_live_bytes", "Maximum residency", Unit::Size}, totals.max_live},
                  {{"max_blocks_bytes", "Blocks in use", Unit::Size}, figures.max_blocks_size},
                  {{"memory_in_use_bytes", "Memory in use", Unit::Size}, totals.memory_in_use},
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
    for (const Concern concern : figures.concerns) section.remarks.push_back(remark_on(concern, figures));
    return section;
}

}  // namespace heapscope
