#include "render/describe/heap.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/heap/grouping.h"
#include "analysis/heap/live.h"
#include "render/describe/holders.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

template <class MakeRow>
void set_rows(Table& table, std::vector<BandSummary> bands, MakeRow make_row) {
    const auto is_remainder = [](const BandSummary& row) { return row.band.name.is_remainder(); };
    for (const BandSummary& row : bands | std::views::filter(is_remainder)) table.rest = make_row(row);
    std::erase_if(bands, is_remainder);
    table.rows = Rows::of(std::move(bands), make_row);
}

Table band_table(const HeapSummary& summary, std::vector<BandSummary> bands) {
    const Pareto& pareto = summary.pareto;
    const bool timed = summary.figures.duration > 0;
    const bool counted = std::ranges::any_of(bands, [](const BandSummary& row) { return row.band.objects.count > 0; });
    Table table{
        .key = "bands",
        .label = fmt::format("{} of {} {} {:.0f}% of the {}heap{}", pareto.count, count_of(pareto.out_of, "band"),
                             pareto.count == 1 ? "holds" : "hold", 100 * pareto.share,
                             summary.filtered ? "selected " : "", timed ? " over the run" : ""),
        .columns = {{"name", "Band", Unit::Name},
                    {"percent", "Share", Unit::Percent},
                    {"running_percent", "Cumulative", Unit::Percent, 3},
                    {"mean_bytes", timed ? "Mean" : "", Unit::Size, 2},
                    {"peak_bytes", timed ? "Peak" : "Size", Unit::Size},
                    {"at_peak_bytes", "", Unit::Size},
                    {"byte_seconds", "", Unit::ByteSeconds},
                    {"", "Over time", Unit::Sparkline, 1},
                    {"source", summary.breakdown == Breakdown::InfoTable ? "" : "Source", Unit::Source, 4}}};
    if (counted)
        table.columns.insert(table.columns.end(), {{"count", timed ? "Objects now" : "Objects", Unit::Count},
                                                   {"largest_bytes", "Largest", Unit::Size, 1},
                                                   {"mean_object_bytes", "Mean object", Unit::Size, 1}});
    set_rows(table, std::move(bands), [counted](const BandSummary& row) {
        const BandFigures& figures = row.figures;
        const auto [count, largest] = row.band.objects;
        Row cells{row.band.name,        100 * row.share,      100 * row.running_share, figures.mean,   figures.peak,
                  figures.at_heap_peak, figures.byte_seconds, row.sparkline,           row.band.source};
        if (counted)
            cells.insert(cells.end(),
                         {count, largest,
                          count > 0 ? Value(static_cast<double>(figures.last) / static_cast<double>(count)) : Value()});
        return cells;
    });
    return table;
}

Table peak_table(const HeapSummary& summary) {
    Table table{
        .key = "at_peak",
        .label = summary.censuses > 1 ? "At the peak" : "",
        .columns = {{"name", "Band", Unit::Name}, {"percent", "Share", Unit::Percent}, {"bytes", "Size", Unit::Size}}};
    set_rows(table, summary.at_peak,
             [](const BandSummary& row) -> Row { return {row.band.name, 100 * row.share, row.figures.at_heap_peak}; });
    return table;
}

}  // namespace

std::vector<Fact> heap_facts(const Analysis& run, const HeapSummary& summary) {
    const auto live_peak = run.live_peak();
    const bool peak_is_more = live_peak && is_much_beyond(*live_peak - static_cast<double>(summary.figures.peak),
                                                          static_cast<double>(summary.figures.peak));
    const HeapFigures& figures = summary.figures;
    const bool measured = summary.censuses > 0;
    const bool timed = figures.duration > 0 && summary.clock != Clock::Sequence;
    const auto when = [](bool shown, const char* label) { return shown ? label : ""; };
    return {{{"breakdown", ""}, option_word(summary.breakdown)},
            {{"clock", ""}, clock_words(summary.clock)},
            {{"peak_bytes", when(measured, summary.censuses > 1 ? "Peak" : "Total"), Unit::Size},
             figures.peak,
             timed ? "at " + format_seconds(figures.peak_time) : ""},
            {{"peak_seconds", "", Unit::Time}, figures.peak_time},
            {{"mean_bytes", when(timed, "Mean"), Unit::Size}, figures.mean},
            {{"live_peak_bytes", when(peak_is_more, "Peak live data"), Unit::Size},
             live_peak,
             "with what the censuses miss"},
            {{"live_mean_bytes", when(run.censuses_miss_much(), "Mean live data"), Unit::Size},
             run.uncounted().empty() ? Value() : Value(run.live_figures().mean)},
            {{"byte_seconds", when(timed, "Byte-seconds"), Unit::ByteSeconds}, figures.byte_seconds},
            {{"censuses", "Censuses", Unit::Count},
             summary.censuses,
             timed ? fmt::format("over {} of {}", format_seconds(figures.duration), clock_words(summary.clock)) : ""},
            {{"duration_seconds", "", Unit::Time}, figures.duration},
            {{"band_count", "", Unit::Count}, summary.band_count},
            {{"pareto_target_percent", "", Unit::Percent}, 100 * summary.pareto.target},
            {{"pareto_percent", "", Unit::Percent}, 100 * summary.pareto.share},
            {{"pareto_bands", ""}, summary.pareto_bands}};
}

std::string uncounted_note(const Analysis& run) {
    return fmt::format(
        "The censuses miss up to {} of the live data: {}.", format_bytes(std::ranges::max(run.uncounted())),
        run.profile().heap->lacks_many ? "the eventlog of -hr lacks the band MANY, which the run's .hp file has"
                                       : "most often pinned blocks, each kept whole by a few small ByteStrings");
}

Section describe_heap(const Analysis& run, HeapSummary summary) {
    Section section{.key = "heap",
                    .label = capitalised(heap_subject(summary.breakdown)),
                    .facts = heap_facts(run, summary),
                    .tables = {band_table(summary, std::move(summary.bands)), peak_table(summary),
                               describe_rising_counts(run.profile())}};
    if (run.censuses_miss_much()) section.remarks.push_back(uncounted_note(run));
    if (!summary.last_retainers.empty()) {
        Table& sets = section.tables.emplace_back(
            Table{.key = "last_retainers",
                  .label = "The largest retainer sets of the last census, in full",
                  .columns = {{"stacks", "Retainers", Unit::Name}, {"bytes", "Size", Unit::Size}}});
        for (const auto& [stacks, bytes] : summary.last_retainers) sets.rows.push_back({stacks, bytes});
    }
    return section;
}

}  // namespace heapscope
