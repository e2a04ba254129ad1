#include "render/describe/retention.h"

#include "render/describe/cost_cells.h"
#include "render/text/quantities.h"

namespace heapscope {

void add_retention(Section& section, const Retentions& retentions) {
    const auto& [rows, rest_count, rest] = retentions;
    if (rows.empty()) return;
    Table table{.key = "retention",
                .label = "What each cost centre allocates, and what stays live of it",
                .columns = {{"name", "Cost centre", Unit::Name},
                            {"module", "Module", Unit::Source, 2},
                            {"alloc_bytes", "Allocated", Unit::Size},
                            {"mean_bytes", "Mean live", Unit::Size},
                            {"peak_bytes", "Peak live", Unit::Size},
                            {"source", "Source", Unit::Source, 1}}};
    for (const Retention& row : rows)
        table.rows.push_back({row.centre.name(), module_of(row.centre), row.allocated, row.mean_retained,
                              row.peak_retained, row.centre.source});
    if (rest_count > 0)
        table.rest = {count_of(rest_count, "other cost centre"), {}, rest.allocated, rest.mean_retained, {}, {}};
    section.tables.push_back(std::move(table));
}

}  // namespace heapscope
