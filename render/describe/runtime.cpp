#include "render/describe/runtime.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "render/describe/advice.h"
#include "render/describe/resources.h"
#include "render/document/rich_text.h"
#include "render/text/memory_words.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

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

Nested memory_object(const MemoryAccount& account) {
    Table table{.rows = {Row(account.parts.begin(), account.parts.end())}};
    for (const MemoryPart part : memory_parts)
        table.columns.push_back({std::string(words_for(part).key), "", Unit::Size});
    return {std::make_shared<const Table>(std::move(table)), true};
}

Table memory_table(const MemoryAccount& peak) {
    Table table{
        .label = fmt::format("The {} held at the peak{}", format_bytes(peak.total()),
                             peak.time ? ", at " + format_seconds(*peak.time) : ""),
        .columns = {
            {"", "Part"}, {"", "Size", Unit::Size}, {"", "Share", Unit::Percent}, {"", "What it is", Unit::Text, 1}}};
    for (const MemoryPart part : memory_parts) {
        const bool has_nursery_too =
            part == MemoryPart::Room && !peak.parts.at(static_cast<std::size_t>(MemoryPart::Nursery));
        if (const auto size = static_cast<double>(peak.size_of(part)); size > 0)
            table.rows.push_back(
                {capitalised(std::string(words_for(part).name)), size, 100 * size / static_cast<double>(peak.total()),
                 std::string(has_nursery_too ? "the nursery, " : "") + std::string(words_for(part).meaning)});
    }
    return table;
}

Table history_table(const MemoryHistory& memory) {
    constexpr std::size_t most_rows = 100;
    Table table{.key = "memory_over_time", .columns = {{"seconds", "", Unit::Time}}};
    for (const MemoryPart part : memory_parts)
        table.columns.push_back({std::string(words_for(part).key), "", Unit::Size});
    for (std::size_t i = 0; i < memory.over_time.size(); ++i) {
        const MemoryAccount& account = memory.over_time[i];
        if (i % (1 + memory.over_time.size() / most_rows) != 0 && account.time != memory.peak->time) continue;
        Row row{account.time};
        row.insert(row.end(), account.parts.begin(), account.parts.end());
        table.rows.push_back(std::move(row));
    }
    return table;
}

std::string generation_words(std::size_t number, std::size_t count) {
    if (number + 1 == count) return fmt::format("{} (major)", number);
    return number == 0 ? "0 (minor)" : std::to_string(number);
}

Table generation_table(const RuntimeFigures& figures) {
    Table table{.key = "generations",
                .label = "Collections, by generation",
                .columns = {{"", "Generation"},
                            {"generation", "", Unit::Count},
                            {"count", "Count", Unit::Count},
                            {"parallel_count", figures.gc_threads > 1 ? "Parallel" : "", Unit::Count, 2},
                            {"seconds", "Time", Unit::Time},
                            {"mean_pause_seconds", "Mean pause", Unit::Time, 1},
                            {"max_pause_seconds", "Longest", Unit::Time},
                            {"copied_bytes", "Copied", Unit::Size, 1}}};
    for (std::size_t i = 0; i < figures.generations.size(); ++i) {
        const GenerationTotals& totals = figures.generations[i];
        table.rows.push_back({generation_words(i, std::max<std::size_t>(2, figures.generations.size())), i,
                              totals.count, totals.parallel_count, totals.elapsed, totals.mean_pause(),
                              totals.max_pause, totals.copied});
    }
    return table;
}

Table pause_table(const RuntimeFigures& figures) {
    constexpr Seconds noticeable = 0.01;
    Table table{.key = "worst_pauses",
                .label = figures.totals.max_pause >= noticeable ? "The longest pauses" : "",
                .columns = {{"pause_seconds", "Pause", Unit::Time},
                            {"seconds", "Ended at", Unit::Time},
                            {"", "Generation"},
                            {"generation", "", Unit::Count},
                            {"copied_bytes", "Copied", Unit::Size},
                            {"wait_seconds", "Waited before", Unit::Time, 1}}};
    for (const Collection& collection : figures.worst_pauses)
        table.rows.push_back(
            {collection.pause, collection.time,
             generation_words(collection.generation, std::max<std::size_t>(2, figures.generations.size())),
             collection.generation, collection.copied, collection.wait > 0 ? Value(collection.wait) : Value()});
    return table;
}

}  // namespace

std::string runtime_verdict(const Analysis& run) {
    const RuntimeFigures& figures = run.runtime_figures();
    std::vector<std::string> parts;
    if (const auto& peak = run.memory().peak)
        parts.push_back(fmt::format("The run held up to {}, of which {} was live data.", format_bytes(peak->total()),
                                    format_bytes(peak->size_of(MemoryPart::Live))));
    if (figures.gc_share)
        parts.push_back(
            fmt::format("Garbage collection took {} of its time.", format_percent(100 * *figures.gc_share)));
    return fmt::format("{}", fmt::join(parts, " "));
}

Section describe_runtime(const Analysis& run) {
    const RuntimeFigures& figures = run.runtime_figures();
    const RuntimeTotals& totals = figures.totals;
    const bool censused = settings_of(run.profile(), figures).takes_censuses;
    const std::optional<MemoryAccount>& peak = run.memory().peak;
    const auto bytes = [](double size) { return format_bytes(size); };
    const std::string percentiles =
        run.profile().runtime && !run.profile().runtime->pauses.empty()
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
                  {{"max_live_bytes", "Peak live data", Unit::Size},
                   totals.max_live,
                   "(GHC's maximum residency, with any pinned waste)"},
                  {{"max_blocks_bytes", "", Unit::Size}, figures.max_blocks_size},
                  {{"memory_in_use_bytes", "Memory in use", Unit::Size},
                   totals.memory_in_use,
                   figures.most_memory_possible ? "at least; before GHC 9.2 only +RTS -s has the peak"
                                                : "(taken from the system for the heap)"},
                  {{"most_held_bytes", "", Unit::Size}, peak ? Value(peak->total()) : Value()},
                  {{"memory"}, peak ? Value(memory_object(*peak)) : Value()},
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
                  {{"concurrent_mark_seconds", "Concurrent marking", Unit::Time}, figures.concurrent_marking},
                  {{"gc_wait_seconds", "Waiting for threads", Unit::Time},
                   figures.waiting,
                   aside(figures.longest_wait, format_seconds, " at most, for them to stop before a collection")},
                  {{"max_gc_wait_seconds", "", Unit::Time}, figures.longest_wait},
                  {{"gc_balance_percent", "Parallel balance", Unit::Percent},
                   percent(totals.balance),
                   fmt::format("(among {} threads; 100% is even)", figures.gc_threads)},
                  {{"gc_threads", "", Unit::Count}, figures.gc_threads}}};
    if (peak) section.tables = {memory_table(*peak), history_table(run.memory())};
    section.tables.insert(section.tables.end(),
                          {generation_table(figures), pause_table(figures), describe_threads(run.profile())});

    if (is_slowed_by_growth(run.profile(), figures))
        section.remarks.push_back(
            fmt::format("{} of the time goes into garbage collection. A heap that grows is the usual cause, and "
                        "heapscope record shows whether it does.",
                        format_percent(100 * *figures.gc_share)));
    Table advice{
        .key = "advice",
        .columns = {{"remedy"}, {"flag"}, {"now", "", Unit::Number}, {"expected", "", Unit::Number}, {"message"}}};
    for (const Advice& each : run.advice()) {
        section.remarks.push_back(advice_words(each, run));
        advice.rows.push_back({remedy_key(each.remedy), if_given(each.flag), each.now, each.expected,
                               plain_text(section.remarks.back())});
    }
    section.tables.push_back(std::move(advice));
    return section;
}

}  // namespace heapscope
