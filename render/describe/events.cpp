#include "render/describe/events.h"

#include "render/document/rich_text.h"
#include "render/text/quantities.h"

namespace heapscope {

Section describe_phases(const Phases& phases) {
    Table table{.key = "phases",
                .label = phases.rest_count > 0 ? "The longest phases between markers" : "Phases between markers",
                .columns = {{"marker", "From marker", Unit::Name},
                            {"start_seconds", "Start", Unit::Time},
                            {"seconds", "Length", Unit::Time},
                            {"allocated_bytes", "Allocated", Unit::Size, 1},
                            {"gc_seconds", "In GC", Unit::Time, 2},
                            {"peak_bytes", "Peak heap", Unit::Size}}};
    for (const Phase& phase : phases.longest) {
        const char* const unnamed = table.rows.empty() ? "(start)" : "(mark)";
        table.rows.push_back({phase.marker.empty() ? unnamed : phase.marker, phase.start, phase.length, phase.allocated,
                              phase.paused, phase.peak});
    }
    const Phase& rest = phases.rest;
    if (phases.rest_count > 0)
        table.rest = {
            count_of(phases.rest_count, "shorter phase"), {}, rest.length, rest.allocated, rest.paused, rest.peak};
    return {.tables = {std::move(table)}};
}

std::string ticky_verdict(const TickyRanking& ranking) {
    if (ranking.counters.empty() || ranking.total.allocated <= 0) return "";
    const TickyCounter& first = ranking.counters.front();
    return fmt::format("The ticky counters saw {} allocated, led by {} with {}.", format_bytes(ranking.total.allocated),
                       quote_name(first.name), format_percent(100 * first.allocated / ranking.total.allocated));
}

Section describe_ticky(const TickyRanking& ranking) {
    Table table{
        .key = "counters",
        .label = "The largest counters",
        .columns = {{"name", "Counter", Unit::Name},
                    {"alloc_bytes", "Allocates", Unit::Size},
                    {"entries", "Entries", Unit::Count},
                    {"allocated_as_bytes", ranking.total.allocated_as > 0 ? "Allocated as it" : "", Unit::Size, 2},
                    {"source", "Source", Unit::Source, 1}}};
    const auto row_of = [](const std::string& name, const TickyCounter& counter) -> Row {
        return {name, counter.allocated, counter.entries, counter.allocated_as, counter.source};
    };
    for (const TickyCounter& counter : ranking.counters) table.rows.push_back(row_of(counter.name, counter));
    if (ranking.rest_count > 0) table.rest = row_of(count_of(ranking.rest_count, "other counter"), ranking.rest);
    return {.key = "ticky",
            .label = "Ticky counters",
            .facts = {{{"total_alloc_bytes", "Allocation", Unit::Size}, ranking.total.allocated, "at least"},
                      {{"total_entries", "Entries", Unit::Count}, ranking.total.entries, "at least"},
                      {{"exact"}, false}},
            .remarks = {"GHC logs its counters at intervals and not at exit, so each count stops at the last sample. "
                        "+RTS -r writes the final counts as text."},
            .tables = {std::move(table)}};
}

}  // namespace heapscope
