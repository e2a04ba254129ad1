// The page's data on stacks and cost centres.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/heap/stacks.h"
#include "render/chart/flame.h"
#include "render/describe/hotspots.h"
#include "render/page/parts.h"

namespace heapscope {
namespace {

constexpr std::size_t most_frames = 5000;
constexpr std::size_t most_centres = 800;
constexpr std::size_t most_calls = 10;

void write_flame(CompactJson& json, const CallTree& tree, Metric metric, std::string_view key, std::string_view label) {
    Pruning pruning{.least_share = 1.0 / 4000, .most_depth = 200};
    std::vector<Frame> frames = frames_of(tree, metric, Direction::TopDown, pruning);
    while (frames.size() > most_frames) frames = prune_further(frames, pruning.least_share *= 1.5);
    const FlameGraph graph = flame_of(tree, frames, Direction::TopDown, Palette::Colour);

    std::map<std::string, std::size_t> indices;  // of each distinct name
    json.object([&] {
        json.key("key").text(key);
        json.key("label").text(label);
        json.key("unit").text(metric == Metric::Time ? "seconds" : "bytes");
        json.key("scale").number(metric == Metric::Time ? tree.tick : 1);
        json.key("pruned").flag(std::ranges::any_of(frames, [](const Frame& frame) { return frame.merged > 0; }));
        std::vector<std::size_t> names;
        json.key("names").array([&] {
            for (std::size_t i = 0; i < frames.size(); ++i) {
                const CostCentre centre =
                    frames[i].centre == no_id ? CostCentre{graph.boxes[i].name} : tree.centres[frames[i].centre];
                const auto [index, added] = indices.try_emplace(centre.identity(), indices.size());
                names.push_back(index->second);
                if (!added) continue;
                json.array([&] {
                    json.text(centre.name().substr(0, 300))
                        .text(centre.source.known() ? centre.source.file_and_line() : centre.module);
                    write_colour(json, graph.boxes[i].colour);
                });
            }
        });
        json.key("frames").array([&] {
            for (std::size_t i = 0; i < frames.size(); ++i)
                json.numbers(std::array{static_cast<double>(names[i]), static_cast<double>(frames[i].depth),
                                        std::round(frames[i].total * 100) / 100,
                                        std::round(frames[i].self * 100) / 100});
        });
    });
}

}  // namespace

void write_flames(CompactJson& json, const CallTree* tree, const Heap* heap) {
    json.array([&] {
        if (tree != nullptr && tree->total.ticks > 0) write_flame(json, *tree, Metric::Time, "time", "Time");
        if (tree != nullptr && tree->total.bytes > 0)
            write_flame(json, *tree, Metric::Allocation, "alloc", "Allocation");
        if (heap == nullptr || heap->breakdown != Breakdown::Stack) return;
        if (const Census& peak = census_at(*heap, std::nullopt); peak.total > 0)
            write_flame(json, tree_of_census(*heap, peak), Metric::Allocation, "heap", "Heap at its peak");
    });
}

void write_cost_centres(CompactJson& json, const Analysis& run) {
    const CallTree& tree = *run.profile().tree;
    const TreeSummary summary = summarise_tree(tree, {.top = most_centres}, run.selection().filter);
    const CallGraph graph(tree);
    std::map<CentreId, std::size_t> indices;
    std::vector<CentreId> centres;
    const auto index_of = [&](CentreId centre) {
        const auto [index, added] = indices.try_emplace(centre, centres.size());
        if (added) centres.push_back(centre);
        return static_cast<double>(index->second);
    };
    // Each as its cost centre, or -1 for the sum of those past the first few, and then its costs.
    const auto write_calls = [&](const std::vector<CentreCost>& calls) {
        Cost rest;
        const auto write_call = [&](double index, const Cost& cost) {
            json.numbers(std::array{index, std::round(cost.ticks * 100) / 100, std::round(cost.bytes), cost.entries});
        };
        json.array([&] {
            for (std::size_t i = 0; i < calls.size(); ++i) {
                if (i < most_calls) write_call(index_of(calls[i].centre), calls[i].self);
                if (i >= most_calls) rest += calls[i].self;
            }
            if (calls.size() > most_calls) write_call(-1, rest);
        });
    };

    json.object([&] {
        json.key("totals").numbers(std::array{tree.total.ticks, tree.total.bytes});
        json.key("rankings").array(summary.rankings, [&](const Hotspots& hotspots) {
            json.object([&] {
                json.key("key").text(hotspots.metric == Metric::Time ? "time" : "alloc");
                write_table(json.key("table"), ranking_table(tree, hotspots, "cost centre"));
                json.key("centres").array(hotspots.rows,
                                          [&](const CentreCost& row) { json.number(index_of(row.centre)); });
            });
        });
        // A caller that is named here gets an entry too, so that it can be followed.
        json.key("centres").array([&] {
            for (std::size_t i = 0; i < centres.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
                const CentreId id = centres[i];
                const CostCentre& centre = tree.centres[id];
                json.array([&] {
                    json.text(centre.name().substr(0, 300))
                        .text(centre.source.known() ? centre.source.file_and_line() : centre.module);
                    if (i >= 2 * most_centres) return;
                    write_calls(graph.callers_of(id, leading_metric(tree)));
                    write_calls(graph.callees_of(id, leading_metric(tree)));
                });
            }
        });
    });
}

}  // namespace heapscope
