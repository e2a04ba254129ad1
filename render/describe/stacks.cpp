#include "render/describe/stacks.h"

#include <fmt/format.h>

#include <utility>

#include "render/describe/cost_cells.h"
#include "render/document/rich_text.h"
#include "render/text/cost_words.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

Row frame_row(const Frame& frame, const CallTree& tree, Metric metric, bool indented) {
    constexpr std::uint32_t deepest_indent = 24;
    const CostCentre centre = frame.centre == no_id ? CostCentre{frame_label(frame, tree)} : tree.centres[frame.centre];
    std::string indent;
    if (indented)
        indent = frame.depth <= deepest_indent ? std::string(frame.depth, ' ')
                                               : fmt::format("{:>{}} ", frame.depth, deepest_indent);
    return {frame.depth,
            centre.label,
            indent + centre.name(),
            module_of(centre),
            percent(tree, frame.total, metric),
            percent(tree, frame.self, metric),
            centre.source};
}

Table frame_table(const CallTree& tree, std::vector<Frame> frames, Metric metric, bool indented) {
    return {.columns = {{"depth", "", Unit::Count},
                        {"name"},
                        {"", "Stack", indented ? Unit::Indented : Unit::Name},
                        {"module", "Module", Unit::Source, 2},
                        {"inherited_percent", "Total", Unit::Percent},
                        {"percent", "Own", Unit::Percent},
                        {"source", "Source", Unit::Source, 1}},
            .rows = Rows::of(std::move(frames), [&tree, metric, indented](const Frame& frame) {
                return frame_row(frame, tree, metric, indented);
            })};
}

}  // namespace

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
    Table shown = frame_table(tree, {}, metric, false);
    for (const Frame& frame : path) {
        if (std::cmp_equal(shown.rows.size(), head) && path.size() < length)
            shown.rows.push_back(
                {{}, {}, fmt::format("({})", count_of(length - path.size(), "more frame")), {}, {}, {}, {}});
        shown.rows.push_back(frame_row(frame, tree, metric, false));
    }
    shown.label = fmt::format("The hottest path by {}, from the root", metric_words(metric));
    section.tables.push_back(std::move(shown));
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
                                  centre.source});
        }
        section.tables.push_back(std::move(table));
    };
    const std::string name = quote_name(tree.centres[calls.subject.centre].name());
    add("callers", fmt::format("Callers of {}, with what it costs under each", name), calls.callers);
    add("itself", fmt::format("{} itself", name), {calls.subject});
    add("callees", fmt::format("Called by {}, with all that they call", name), calls.callees);
}

void add_frames(Section& section, const CallTree& tree, std::vector<Frame> frames, Metric metric, Direction direction) {
    Table table = frame_table(tree, std::move(frames), metric, true);
    table.key = "tree";
    table.label = fmt::format(fmt::runtime(direction == Direction::TopDown ? "Stacks by {}, from the root"
                                                                           : "Where the {} goes, and then the callers"),
                              metric_words(metric));
    if (direction == Direction::BottomUp) table.columns[5].label.clear();
    section.tables.insert(section.tables.begin(), std::move(table));
}

}  // namespace heapscope
