#include "render/describe/annotate.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "analysis/ranking.h"
#include "parsers/error.h"
#include "parsers/strings.h"
#include "parsers/unicode.h"
#include "render/describe/run.h"
#include "render/document/rich_text.h"
#include "render/text/excerpt.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

/// The run's measures come first in every table, as people read them.
Table table_with(std::string label, const std::vector<Field>& columns) {
    Table table{.label = std::move(label),
                .columns = {{"", "Time", Unit::Percent},
                            {"", "Allocation", Unit::Percent},
                            {"", "Live", Unit::Size},
                            {"", "Growth", Unit::SizeChange},
                            {"", "Keeps", Unit::Size}}};
    table.columns.insert(table.columns.end(), columns.begin(), columns.end());
    return table;
}

Value shown_amount(const SourceLines& found, const SourceLine& line, LineMetric metric) {
    return metric <= LineMetric::Allocation ? 100 * found.share(line, metric) : line.amounts[metric];
}

/// What is nothing is left blank, so that the eye finds the rest.
Row row_with(const SourceLines& found, const SourceLine* line, const Row& cells) {
    Row row;
    for (const LineMetric metric : line_metrics) {
        const bool is_shown = line != nullptr && std::abs(line->amounts[metric]) >= 0.5 && found.totals[metric] > 0;
        row.push_back(is_shown ? shown_amount(found, *line, metric) : Value());
    }
    row.insert(row.end(), cells.begin(), cells.end());
    return row;
}

Table data_table(const SourceLines& found, const std::vector<SourceLine>& lines, const SourceLookup& sources) {
    Table table{.key = "lines",
                .columns = {{"file"},
                            {"line", "", Unit::Count},
                            {"name"},
                            {"text"},
                            {"time_percent", "", Unit::Percent},
                            {"alloc_percent", "", Unit::Percent},
                            {"live_bytes", "", Unit::Size},
                            {"growth_bytes", "", Unit::Size},
                            {"retained_bytes", "", Unit::Size},
                            {"alloc_bytes", "", Unit::Size}}};
    for (const SourceLine& line : lines) {
        Row row{line.source.file(), *line.source.line(), if_given(line.name),
                if_given(code_at(line.source, line.name, sources))};
        row.resize(table.columns.size());
        for (const LineMetric metric : line_metrics) {
            if (found.totals[metric] > 0) row[4 + static_cast<std::size_t>(metric)] = shown_amount(found, line, metric);
        }
        if (found.totals[LineMetric::Allocation] > 0) row.back() = line.amounts[LineMetric::Allocation];
        table.rows.push_back(std::move(row));
    }
    return table;
}

/// Each passage is headed by its file, and no line is listed twice.
Table listing(const SourceLines& found, const std::vector<SourceLine>& hottest, const SourceLookup& sources) {
    using Place = std::pair<std::string_view, std::uint32_t>;
    std::map<Place, const SourceLine*> by_place;
    for (const SourceLine& line : found.lines) by_place[{line.source.file(), *line.source.line()}] = &line;

    Table table = table_with("The hottest lines first, each with those around it",
                             {{"", "Line", Unit::Number}, {"", "Source", Unit::Indented}});
    std::set<Place> listed;
    for (const SourceLine& line : hottest) {
        const std::string_view file = line.source.file();
        const Excerpt excerpt = excerpt_of(line.source, line.name, sources);
        if (excerpt.lines.empty() || listed.contains({file, *line.source.line()})) continue;
        if (!table.rows.empty()) table.rows.push_back(row_with(found, nullptr, {{}, {}}));
        table.rows.push_back(row_with(found, nullptr, {{}, fmt::format("── {}", file)}));
        for (std::uint32_t i = 0; i < excerpt.lines.size(); ++i) {
            const Place place{file, excerpt.first + i};
            if (listed.insert(place).second)
                table.rows.push_back(
                    row_with(found, by_place[place], {std::to_string(place.second), excerpt.lines[i]}));
        }
    }
    return table;
}

Table unquoted_lines(const SourceLines& found, const std::vector<SourceLine>& hottest, const SourceLookup& sources) {
    Table table = table_with("Lines whose file was not found; --source-root says where to look",
                             {{"", "Source", Unit::Source}, {"", "Name", Unit::Name, 1}});
    for (const SourceLine& line : hottest) {
        if (sources(line.source, line.name) == nullptr)
            table.rows.push_back(row_with(found, &line, {line.source, line.name}));
    }
    return table;
}

std::string share_words(const SourceLines& found, const SourceLine& line) {
    const std::string share = format_percent(100 * found.share(line, line.hottest));
    const std::string size = format_bytes(line.amounts[line.hottest]);
    switch (line.hottest) {
        case LineMetric::Time: return fmt::format("takes {} of the time", share);
        case LineMetric::Allocation: return fmt::format("makes {} of the allocation", share);
        case LineMetric::Live: return fmt::format("makes up to {} of the live data", size);
        case LineMetric::Growth: return fmt::format("makes live data that grows by {}", size);
        case LineMetric::Kept: break;
    }
    return fmt::format("keeps {} alive", size);
}

}  // namespace

Table hottest_lines(const SourceLines& found, std::size_t top, const SourceLookup& sources) {
    Table table = table_with("The hottest lines", {{"", "Source", Unit::Source}, {"", "Code", Unit::Indented}});
    for (const SourceLine& line : first_of(found.lines, top))
        table.rows.push_back(row_with(found, &line, {line.source, code_at(line.source, line.name, sources)}));
    return table;
}

Document describe_source_lines(const Analysis& run, const SourceLines& found, std::size_t top,
                               const SourceLookup& sources) {
    if (found.lines.empty())
        throw Error(
            "{}: no cost in this has a source line. A .prof report has lines, and so does a heap profile of -hc with "
            "its .prof, of -hi with -finfo-table-map, or of heapscope record on a build with -g",
            run.profile().file);
    const std::vector<SourceLine> hottest = first_of(found.lines, top);
    const SourceLine& first = hottest.front();
    Document document = start_document(run.profile(), "annotate");
    document.verdict =
        fmt::format("The hottest line is {}, which {}.", quote_name(Name::of_location(first.source.file_and_line())),
                    share_words(found, first));
    document.sections.push_back({.facts = {{{"line_count", "", Unit::Count}, found.lines.size()}},
                                 .tables = {data_table(found, hottest, sources), listing(found, hottest, sources),
                                            unquoted_lines(found, hottest, sources)}});
    std::vector<std::string> remarks;
    if (found.unplaced_live_share >= 0.1)
        remarks.push_back(fmt::format(
            "The column Live leaves out {} of the heap, because the profile does not say where that was made. "
            "A build with -prof says so for all data.",
            format_percent(100 * found.unplaced_live_share)));
    if (found.totals[LineMetric::Kept] > 0)
        remarks.emplace_back(
            "Keeps stands at the last line on the path to the data. That code refers to the data, and need not be at "
            "fault.");
    if (hottest.size() < found.lines.size())
        remarks.push_back(fmt::format("This shows {} of {} lines; --top lists more.", hottest.size(),
                                      format_count(static_cast<double>(found.lines.size()))));
    document.sections.push_back({.remarks = std::move(remarks)});
    return document;
}

}  // namespace heapscope
