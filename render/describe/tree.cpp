#include "render/describe/tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "render/document/prose.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

double percent(const CallTree& tree, double amount, Metric metric) {
    return tree.total[metric] > 0 ? 100 * amount / tree.total[metric] : 0;
}

Value known_if(bool known, double value) { return known ? Value(value) : Value(); }
Value share(const CallTree& tree, const Cost& cost, Metric metric) {
    return known_if(metric == Metric::Time || tree.has_allocation, percent(tree, cost[metric], metric));
}
Value module_of(const CostCentre& centre) { return centre.module == centre.label ? Value() : if_given(centre.module); }
Value source_of(const CostCentre& centre) { return centre.has_source() ? Value(centre.source) : Value(); }
Value entries_of(const CallTree& tree, const Cost& cost) {
    return known_if(tree.has_allocation && tree.has_stacks, cost.entries);
}
Value bytes_per_entry(const Cost& cost) { return known_if(cost.entries > 0, cost.bytes / std::max(cost.entries, 1.0)); }

std::string rest_label(const Hotspots& hotspots, std::string_view noun) {
    return hotspots.rest_count > 0 ? count_of(hotspots.rest_count, fmt::format("other {}", noun)) : "not placed";
}

}  // namespace
Table ranking_table(const CallTree& tree, const Hotspots& hotspots, std::string_view noun) {
    const Metric metric = hotspots.metric;
    Table table{.label = pareto_sentence(hotspots, noun),
                .columns = {{"", title_for({}, std::string(noun)), Unit::Name},
                            {"", "Module", Unit::Source, 7},
                            {"", "Own", Unit::Percent},
                            {"", "Running", Unit::Percent, 2},
                            {"", "Inherited", Unit::Percent, 1},
                            {"", metric == Metric::Time ? "Time" : "Allocated",
                             metric == Metric::Time ? Unit::Time : Unit::Size, 4},
                            {"", "Entries", Unit::Count, metric == Metric::Entries ? 0 : 5},
                            {"", metric == Metric::Time ? "" : "Per entry", Unit::Size, 6},
                            {"", "Source", Unit::Source, 3}}};
    const auto amount = [&](const Cost& cost) { return metric == Metric::Time ? cost.ticks * tree.tick : cost.bytes; };
    double running = 0;
    for (const CentreCost& row : hotspots.rows) {
        const CostCentre& centre = tree.centres[row.centre];
        running = std::min(100.0, running + percent(tree, row.self[metric], metric));
        table.rows.push_back({centre.name(), module_of(centre), share(tree, row.self, metric), running,
                              known_if(tree.has_stacks, percent(tree, row.inherited[metric], metric)), amount(row.self),
                              entries_of(tree, row.self), bytes_per_entry(row.self), source_of(centre)});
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

namespace {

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
                centre.source,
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

Table frame_table(const CallTree& tree, const std::vector<Frame>& frames, Metric metric, bool indented) {
    Table table{.columns = {{"depth", "", Unit::Count},
                            {"name"},
                            {"", "Stack", indented ? Unit::Indented : Unit::Name},
                            {"module", "Module", Unit::Source, 2},
                            {"inherited_percent", "Total", Unit::Percent},
                            {"percent", "Own", Unit::Percent},
                            {"source", "Source", Unit::Source, 1}}};
    for (const Frame& frame : frames) {
        constexpr std::uint32_t deepest_indent = 24;
        const CostCentre centre =
            frame.centre == no_id ? CostCentre{frame_label(frame, tree)} : tree.centres[frame.centre];
        const std::string indent = !indented ? ""
                                   : frame.depth <= deepest_indent
                                       ? std::string(frame.depth, ' ')
                                       : fmt::format("{:>{}} ", frame.depth, deepest_indent);
        table.rows.push_back({frame.depth, centre.label, indent + centre.name(), module_of(centre),
                              percent(tree, frame.total, metric), percent(tree, frame.self, metric),
                              source_of(centre)});
    }
    return table;
}

void add_hottest_path(Section& section, const CallTree& tree, std::vector<Frame> path, Metric metric) {
    if (path.size() < 2) return;
    constexpr std::ptrdiff_t head = 4;
    const std::size_t length = path.size();
    const auto keep_tail = [&](std::ptrdiff_t tail) {
        if (std::ssize(path) > head + tail + 1) path.erase(path.begin() + head, path.end() - tail);
    };
    keep_tail(1000);
    section.tables.push_back(frame_table(tree, path, metric, false));
    section.tables.back().key = "hottest_path";

    keep_tail(12);
    const bool long_path = path.size() < length;
    Table shown = frame_table(tree, path, metric, false);
    if (long_path)
        shown.rows.insert(
            shown.rows.begin() + head,
            Row{{}, {}, fmt::format("({})", count_of(length - path.size(), "more frame")), {}, {}, {}, {}});
    shown.label = fmt::format("The hottest path by {}, from the root", metric_words(metric));
    section.tables.push_back(std::move(shown));
}

}  // namespace

std::string pareto_sentence(const Hotspots& hotspots, std::string_view noun) {
    const Pareto& pareto = hotspots.pareto;
    return fmt::format("{} of {} {}{} {:.0f}% of the {}", pareto.count, count_of(pareto.out_of, noun),
                       hotspots.metric == Metric::Time ? "take" : "make", pareto.count == 1 ? "s" : "",
                       100 * pareto.share, metric_words(hotspots.metric));
}

Section describe_totals(const CallTree& tree, const Cost& stated, const std::vector<Overhead>& overheads) {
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

void add_hotspots(Section& section, const CallTree& tree, const TreeSummary& summary, std::string_view noun) {
    section.tables.insert(section.tables.begin(), data_table(tree, summary.all, noun));
    for (const Hotspots& hotspots : summary.rankings) {
        constexpr std::array keys{"time", "alloc", "entries"};
        const std::string key = keys.at(static_cast<std::size_t>(hotspots.metric));
        section.facts.push_back({{key + "_pareto_count", "", Unit::Count}, hotspots.pareto.count});
        section.facts.push_back({{key + "_pareto_percent", "", Unit::Percent}, 100 * hotspots.pareto.share});
        section.tables.push_back(ranking_table(tree, hotspots, noun));
    }
    add_caveats(section, tree, summary);
    add_hottest_path(section, tree, summary.hottest_path, summary.all.metric);
}

std::string hotspot_verdict(const CallTree& tree, const TreeSummary& summary) {
    if (summary.rankings.empty() || summary.rankings.front().rows.empty()) return "";
    const Hotspots& hotspots = summary.rankings.front();
    const CentreCost& first = hotspots.rows.front();
    return fmt::format("{}, led by {} with {}.", pareto_sentence(hotspots, "cost centre"),
                       quote_name(tree.centres[first.centre].name()),
                       format_percent(percent(tree, first.self[hotspots.metric], hotspots.metric)));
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
    if (tree.total.ticks < 20)
        section.remarks.emplace_back("So few ticks say little about time; a longer run says more.");
}

void add_calls(Section& section, const CallTree& tree, const Calls& calls) {
    const auto add = [&](const char* key, const std::string& label, const std::vector<CentreCost>& rows) {
        Table table{.key = key,
                    .label = label,
                    .columns = {{"name", "Cost centre", Unit::Name},
                                {"module", "Module", Unit::Source, 2},
                                {"time_percent", "Time", Unit::Percent},
                                {"alloc_percent", "Allocation", Unit::Percent},
                                {"entries", "Entries", Unit::Count},
                                {"source", "Source", Unit::Source, 1}}};
        for (const CentreCost& row : rows) {
            const CostCentre& centre = tree.centres[row.centre];
            table.rows.push_back({centre.name(), module_of(centre), share(tree, row.self, Metric::Time),
                                  share(tree, row.self, Metric::Allocation), entries_of(tree, row.self),
                                  source_of(centre)});
        }
        section.tables.push_back(std::move(table));
    };
    const std::string name = quote_name(tree.centres[calls.subject.centre].name());
    add("callers", fmt::format("Callers of {}, with what it costs under each", name), calls.callers);
    add("itself", fmt::format("{} itself", name), {calls.subject});
    add("callees", fmt::format("Called by {}, with all that they call", name), calls.callees);
}

void add_outline(Section& section, const CallTree& tree, const std::vector<Frame>& frames, Metric metric,
                 Direction direction) {
    Table table = frame_table(tree, frames, metric, true);
    table.key = "tree";
    table.label = fmt::format(fmt::runtime(direction == Direction::TopDown ? "Stacks by {}, from the root"
                                                                           : "Where the {} goes, and then the callers"),
                              metric_words(metric));
    if (direction == Direction::BottomUp) table.columns[5].label.clear();
    section.tables.insert(section.tables.begin(), std::move(table));
}

void add_retention(Section& section, const std::vector<Retention>& rows, std::size_t top) {
    if (rows.empty()) return;
    Table table{.key = "retention",
                .label = "What each cost centre allocates, and what stays live of it",
                .columns = {{"name", "Cost centre", Unit::Name},
                            {"module", "Module", Unit::Source, 2},
                            {"alloc_bytes", "Allocated", Unit::Size},
                            {"mean_bytes", "Mean live", Unit::Size},
                            {"peak_bytes", "Peak live", Unit::Size},
                            {"source", "Source", Unit::Source, 1}}};
    Retention rest;
    for (const Retention& row : rows) {
        if (top == 0 || table.rows.size() < top) {
            table.rows.push_back({row.centre.name(), module_of(row.centre), row.allocated, row.mean_retained,
                                  row.peak_retained, source_of(row.centre)});
        } else {
            rest.allocated += row.allocated;
            rest.mean_retained += row.mean_retained;
        }
    }
    if (rows.size() > table.rows.size())
        table.rest = {count_of(rows.size() - table.rows.size(), "other cost centre"),
                      {},
                      rest.allocated,
                      rest.mean_retained,
                      {},
                      {}};
    section.tables.push_back(std::move(table));
}

}  // namespace heapscope
