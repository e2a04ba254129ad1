#include "render/describe/hotspots.h"

#include <fmt/format.h>

#include "render/describe/cost_cells.h"
#include "render/document/rich_text.h"
#include "render/text/cost_words.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

std::string rest_label(const Hotspots& hotspots, std::string_view noun) {
    return hotspots.rest_count > 0 ? count_of(hotspots.rest_count, fmt::format("other {}", noun)) : "not placed";
}

/// For programs: every figure.
Table data_table(const CallTree& tree, const Hotspots& all, std::string_view noun) {
    Table table{.key = "cost_centres",
                .columns = {{"name"},
                            {"module"},
                            {"source"},
                            {"time_percent", "", Unit::Percent},
                            {"alloc_percent", "", Unit::Percent},
                            {"ticks", "", Unit::Number},
                            {"alloc_bytes", "", Unit::Size},
                            {"entries", "", Unit::Count},
                            {"bytes_per_entry", "", Unit::Number},
                            {"inherited_time_percent", "", Unit::Percent},
                            {"inherited_alloc_percent", "", Unit::Percent}}};
    const auto row_of = [&](const CostCentre& centre, const Cost& self, const std::optional<Cost>& inherited) -> Row {
        const auto inherited_share = [&](Metric metric) {
            return inherited && tree.has_stacks ? share(tree, *inherited, metric) : Value();
        };
        return {centre.label,
                centre.module,
                centre.source.text(),
                share(tree, self, Metric::Time),
                share(tree, self, Metric::Allocation),
                self.ticks,
                known_if(tree.has_allocation, self.bytes),
                entries_of(tree, self),
                bytes_per_entry(self),
                inherited_share(Metric::Time),
                inherited_share(Metric::Allocation)};
    };
    for (const CentreCost& row : all.rows)
        table.rows.push_back(row_of(tree.centres[row.centre], row.self, row.inherited));
    if (all.rest_count > 0 || all.rest.ticks >= 0.5 || all.rest.bytes >= 0.5)
        table.rest = row_of({rest_label(all, noun)}, all.rest, std::nullopt);
    return table;
}

Table ranking_table(const CallTree& tree, const Hotspots& hotspots, std::string_view noun) {
    const Metric metric = hotspots.metric;
    Table table{.label = pareto_sentence(hotspots, noun),
                .columns = {{"", capitalised(std::string(noun)), Unit::Name},
                            {"", "Module", Unit::Source, 7},
                            {"", "Own", Unit::Percent},
                            {"", "Cumulative", Unit::Percent, 2},
                            {"", "Inherited", Unit::Percent, 1},
                            {"", metric == Metric::Time ? "Time" : "Allocated",
                             metric == Metric::Time ? Unit::Time : Unit::Size, 4},
                            {"", "Entries", Unit::Count, metric == Metric::Entries ? 0 : 5},
                            {"", metric == Metric::Time ? "" : "Per entry", Unit::Size, 6},
                            {"", "Source", Unit::Source, 3}}};
    const auto amount = [&](const Cost& cost) { return metric == Metric::Time ? cost.ticks * tree.tick : cost.bytes; };
    for (const CentreCost& row : hotspots.rows) {
        const CostCentre& centre = tree.centres[row.centre];
        const double running = hotspots.running_percents[table.rows.size()];
        table.rows.push_back({centre.name(), module_of(centre), share(tree, row.self, metric), running,
                              known_if(tree.has_stacks, percent(tree, row.inherited[metric], metric)), amount(row.self),
                              entries_of(tree, row.self), bytes_per_entry(row.self), centre.source});
    }
    if (percent(tree, hotspots.rest[metric], metric) > 1e-6) {
        table.rest = {rest_label(hotspots, noun),
                      {},
                      share(tree, hotspots.rest, metric),
                      100.0,
                      {},
                      amount(hotspots.rest),
                      entries_of(tree, hotspots.rest),
                      {},
                      {}};
    }
    return table;
}

}  // namespace

std::string pareto_sentence(const Hotspots& hotspots, std::string_view noun) {
    const Pareto& pareto = hotspots.pareto;
    return fmt::format("{} of {} {}{} {:.0f}% of the {}", pareto.count, count_of(pareto.out_of, noun),
                       hotspots.metric == Metric::Time ? "take" : "make", pareto.count == 1 ? "s" : "",
                       100 * pareto.share, metric_words(hotspots.metric));
}

void add_hotspots(Section& section, const CallTree& tree, const TreeSummary& summary, std::string_view noun) {
    section.tables.insert(section.tables.begin(), data_table(tree, summary.all, noun));
    for (const Hotspots& hotspots : summary.rankings) {
        constexpr std::array keys{"time", "alloc", "entries"};
        const std::string key = keys.at(static_cast<std::size_t>(hotspots.metric));
        section.facts.push_back({{key + "_pareto_count", "", Unit::Count}, hotspots.pareto.count});
        section.facts.push_back({{key + "_pareto_percent", "", Unit::Percent}, 100 * hotspots.pareto.share});
        section.tables.push_back(ranking_table(tree, hotspots, noun));
    }
}

std::string hotspot_verdict(const CallTree& tree, const TreeSummary& summary, std::string_view noun) {
    if (summary.rankings.empty() || summary.rankings.front().rows.empty()) return "";
    const Hotspots& hotspots = summary.rankings.front();
    const CentreCost& first = hotspots.rows.front();
    return fmt::format("{}, led by {} with {}.", pareto_sentence(hotspots, noun),
                       quote_name(tree.centres[first.centre].name()),
                       format_percent(percent(tree, first.self[hotspots.metric], hotspots.metric)));
}

}  // namespace heapscope
