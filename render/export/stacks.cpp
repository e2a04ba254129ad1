// The exports of a tree that are text.
#include <algorithm>
#include <cmath>
#include <span>

#include "parsers/error.h"
#include "render/document/writers.h"
#include "render/export/common.h"
#include "render/json_writer.h"
#include "render/text/cost_words.h"

namespace heapscope {
namespace {

/// Opening and closing each frame once keeps the file linear in the size of the tree, however deep.
void write_speedscope_profile(const StackExport& stacks, Metric metric, Batched& out) {
    const CallTree& tree = stacks.tree;
    std::vector<bool> costs_any(tree.nodes.size());
    for (std::size_t id = tree.nodes.size(); id-- > 0;) {
        if (tree.nodes[NodeId(id)].self[metric] > 0) costs_any[id] = true;
        if (costs_any[id] && id > 0) costs_any[tree.nodes[NodeId(id)].parent] = true;
    }

    const bool timed = metric == Metric::Time && tree.tick > 0;
    const double scale = timed ? std::round(tree.tick * 1e6) : 1;
    const char* const untimed_unit = metric == Metric::Allocation ? "bytes" : "none";
    out << R"({"type":"evented","name":")" << (stacks.is_heap ? "live heap" : metric_words(metric)) << R"(","unit":")"
        << (timed ? "microseconds" : untimed_unit) << R"(","startValue":0,"events":[)";
    Rounder round;
    std::int64_t now = 0;
    std::size_t id = 0;
    std::vector<CentreId> open;
    const auto event = [&](std::string_view start, CentreId centre) {
        out << start << centre << R"(,"at":)" << now << "}";
    };
    walk(
        tree,
        [&](const Node& node) {
            open.push_back(costs_any[id++] ? node.centre : CentreId());
            if (open.back() == no_id) return;
            event(id == 1 ? R"({"type":"O","frame":)" : R"(,{"type":"O","frame":)", node.centre);
            now += round(std::min(node.self[metric] * scale, 1e18 - static_cast<double>(now)));
        },
        [&] {
            if (open.back() != no_id) event(R"(,{"type":"C","frame":)", open.back());
            open.pop_back();
        });
    out << R"(],"endValue":)" << now << "}";
}

}  // namespace

void require_spellable(const StackExport& stacks, std::size_t metrics) {
    constexpr std::size_t most_frames = 300'000'000;
    std::size_t depth = 0;
    std::size_t frames = 0;
    const auto asked = std::span(stacks.metrics).first(metrics);
    walk(
        stacks.tree,
        [&](const Node& node) {
            ++depth;
            if (std::ranges::any_of(asked, [&](Metric metric) { return node.self[metric] > 0; })) frames += depth;
        },
        [&] { --depth; });
    if (frames > most_frames)
        throw Error(
            "this format spells out every stack, which here makes {} frames, past the limit of {}; speedscope and csv "
            "do not",
            frames, most_frames);
}

void write_folded(const StackExport& stacks, const Sink& sink) {
    require_spellable(stacks, 1);
    std::vector<std::string> names;
    for (const CostCentre& centre : stacks.tree.centres)
        std::ranges::replace(names.emplace_back(printable(centre.qualified())), ';', ',');

    Batched out(sink);
    Rounder round;
    std::string stack;
    std::vector<std::size_t> lengths;
    walk(
        stacks.tree,
        [&](const Node& node) {
            lengths.push_back(stack.size());
            stack.append(stack.empty() ? "" : ";").append(names[node.centre]);
            if (const std::int64_t cost = round(node.self[stacks.metrics.front()]); cost > 0)
                out << stack << " " << cost << "\n";
        },
        [&] {
            stack.resize(lengths.back());
            lengths.pop_back();
        });
    out.flush();
}

void write_speedscope(const StackExport& stacks, const Sink& sink) {
    CompactJson frames;
    frames.array(stacks.tree.centres, [&](const CostCentre& centre) {
        frames.object([&] {
            frames.key("name").text(centre.qualified());
            if (centre.source.known()) frames.key("file").text(centre.source.text());
        });
    });
    Batched out(sink);
    out << R"({"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"heapscope","name":)"
        << CompactJson().text(stacks.title).take() << R"(,"shared":{"frames":)" << frames.take() << R"(},"profiles":[)";
    for (const Metric metric : stacks.metrics) {
        if (metric != stacks.metrics.front()) out << ",";
        write_speedscope_profile(stacks, metric, out);
    }
    out << "]}\n";
    out.flush();
}

void write_tree_csv(const CallTree& tree, const Sink& sink) {
    std::vector<std::string> names;
    for (const CostCentre& centre : tree.centres)
        names.push_back(
            fmt::format(",{},{},{},", csv_text(centre.label), csv_text(centre.module), csv_text(centre.source.text())));
    Batched out(sink);
    out << "stack,parent,name,module,source,ticks,alloc_bytes,entries\n";
    Rounder ticks;
    Rounder bytes;
    std::int64_t id = 0;
    for (const Node& node : tree.nodes) {
        out << id++ << ",";
        if (node.parent != no_id) out << node.parent;
        out << names[node.centre] << ticks(node.self.ticks) << ",";
        if (tree.has_allocation) out << bytes(node.self.bytes);
        out << ",";
        if (tree.has_allocation) out << static_cast<std::int64_t>(node.self.entries);
        out << "\n";
    }
    out.flush();
}

}  // namespace heapscope
