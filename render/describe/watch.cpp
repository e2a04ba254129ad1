#include "render/describe/watch.h"

#include <fmt/format.h>

#include "analysis/heap/grouping.h"
#include "analysis/heap/summary.h"
#include "render/describe/run.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

std::string verdict_so_far(const Analysis& run, const LeakVerdict& leaks) {
    if (leaks.verdict == Verdict::Inconclusive) return "Too early to tell.";
    if (leaks.verdict == Verdict::Pass) return "No leak so far.";
    const Leak& worst = *leaks.failing.front().leak;
    return fmt::format("Growing so far: {} in {}.", format_bytes(worst.growth),
                       quote_name(run.live_heap()->bands[worst.suspects.front().band].name));
}

Table progress_table(std::string key, std::string label, const Heap& heap, const HeapFigures& figures,
                     const std::vector<BandId>& bands) {
    Table table{.key = std::move(key),
                .label = std::move(label),
                .columns = {{"name", "Band", Unit::Name},
                            {"bytes", "Now", Unit::Size},
                            {"growth_bytes", "Trend", Unit::SizeChange, 1},
                            {"", "Over time", Unit::Sparkline, 2}}};
    const auto lines = sparklines(with_only(heap, bands), 16);
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const BandFigures& band = figures.bands[bands[i]];
        table.rows.push_back({heap.bands[bands[i]].name, static_cast<double>(band.last), band.fitted_growth, lines[i]});
    }
    return table;
}

}  // namespace

Document describe_progress(const Analysis& run, const Comparison& comparison, RunTally tally) {
    constexpr std::size_t rows = 5;
    const Heap& heap = *run.profile().heap;
    const HeapFigures& figures = run.heap_figures();
    const Census& last = heap.censuses.back();
    Document document{.title = title_for(run.profile().run, "watch"), .tone = tone_of(comparison.leaks.verdict)};
    document.verdict =
        fmt::format("At {}, after {}: {} live, and {} at most. {}", format_seconds(last.time),
                    count_of(tally.censuses, "census"), format_bytes(static_cast<double>(last.total)),
                    format_bytes(static_cast<double>(tally.peak)), verdict_so_far(run, comparison.leaks));

    std::vector<BandId> growing = rank_bands(heap, [&](BandId id) { return figures.bands[id].fitted_growth; }, rows);
    std::erase_if(growing, [&](BandId id) { return figures.bands[id].fitted_growth < figures.mean / 1000; });
    Table whole{.key = "heap",
                .label = "The whole heap",
                .columns = {{"bytes", "Now", Unit::Size}, {"", "Over time", Unit::Sparkline}},
                .rows = {{static_cast<double>(last.total), sparklines(with_only(heap, {}), 48).front()}}};
    document.sections.push_back(
        {.tables = {std::move(whole),
                    progress_table("largest", "Largest", heap, figures,
                                   rank_bands(
                                       heap, [&](BandId id) { return figures.bands[id].last; }, rows)),
                    progress_table("growing", "Growing fastest", heap, figures, growing)}});
    return document;
}

}  // namespace heapscope
