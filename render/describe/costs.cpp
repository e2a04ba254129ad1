#include "render/describe/costs.h"

#include <fmt/format.h>

#include "analysis/ranking.h"
#include "analysis/stable_key.h"
#include "render/describe/band_notes.h"
#include "render/describe/cost_cells.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"

namespace heapscope {

Section describe_totals(const Analysis& run) {
    const CallTree& tree = *run.profile().tree;
    const Cost& stated = run.stated_cost();
    const std::vector<Overhead>& overheads = run.overheads();
    const std::string_view apart = overheads.empty() ? "" : ", in the program itself";
    Section section{
        .key = "time",
        .label = tree.has_allocation ? "Time and allocation" : "Time samples",
        .facts = {{{"total_ticks", "", Unit::Count}, stated.ticks},
                  {{"total_alloc_bytes", "", Unit::Size}, known_if(tree.has_allocation, stated.bytes)},
                  {{"tick_seconds", "", Unit::Time}, tree.tick},
                  {{"program_ticks", "", Unit::Count}, tree.total.ticks},
                  {{"program_seconds", "Time", Unit::Time},
                   tree.total.ticks * tree.tick,
                   fmt::format("({} of {}{})", count_of(static_cast<std::size_t>(tree.total.ticks), "tick"),
                               format_seconds(tree.tick), apart)},
                  {{"program_alloc_bytes", "Allocation", Unit::Size}, known_if(tree.has_allocation, tree.total.bytes)},
                  {{"total_entries", "Entries", Unit::Count}, entries_of(tree, stated)},
                  {{"exact"}, !tree.rounded && tree.has_stacks}}};
    Table table{.key = "overheads",
                .label = "Outside the program, and not counted in its shares",
                .columns = {{"name", "Runtime", Unit::Name},
                            {"ticks", "", Unit::Count},
                            {"seconds", "Time", Unit::Time},
                            {"time_percent", "Of the run", Unit::Percent},
                            {"alloc_bytes", "Allocated", Unit::Size}}};
    for (const auto& [name, cost] : overheads)
        table.rows.push_back({name, cost.ticks, cost.ticks * tree.tick, 100 * cost.ticks / std::max(stated.ticks, 1.0),
                              known_if(tree.has_allocation, cost.bytes)});
    section.tables.push_back(std::move(table));
    return section;
}

void add_caveats(Section& section, const CallTree& tree, const TreeSummary& summary) {
    const double time = percent(tree, summary.unplaced.ticks, Metric::Time);
    const double alloc = percent(tree, summary.unplaced.bytes, Metric::Allocation);
    section.facts.push_back({{"unplaced_time_percent", "", Unit::Percent}, time});
    section.facts.push_back({{"unplaced_alloc_percent", "", Unit::Percent}, alloc});
    if (tree.rounded) {
        const std::string hidden = std::max(time, alloc) < 0.05
                                       ? ""
                                       : fmt::format(", which hides {} of the time and {} of the allocation",
                                                     format_percent(time), format_percent(alloc));
        section.remarks.push_back(
            fmt::format("This report rounds each cost to 0.1%{}. +RTS -P gives exact figures.", hidden));
    }
    const auto top = first_of(summary.all.rows, 10);
    if (const auto row = std::ranges::find_if(
            top, [&](const CentreCost& each) { return is_floated_out(tree.centres[each.centre]); });
        row != top.end() &&
        std::ranges::any_of(tree.centres, [](const CostCentre& centre) { return centre.source.known(); }))
        section.remarks.push_back(fmt::format("{} {}", quote_name(tree.centres[row->centre].label), floated_out_words));
    if (tree.total.ticks < 20)
        section.remarks.emplace_back(
            "The run had too few ticks for its shares of time to be trusted. Profile a longer run.");
}

}  // namespace heapscope
