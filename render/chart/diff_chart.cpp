#include "render/chart/diff_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/compare/shared_layers.h"
#include "render/chart/bar_chart.h"
#include "render/document/rich_text.h"
#include "render/text/cost_words.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr Colour rose{0xEE8073};
constexpr Colour fell{0x7FB2E5};
constexpr Colour unchanged{0xECECEC};

/// Snapshots have no time axis, so each band's change is a bar.
void add_change_bars(Canvas& canvas, const HeapPair& pair) {
    std::vector<Bar> bars;
    for (std::size_t i = 0; i < pair.sides[0].layers.layers.size(); ++i) {
        const Layer& now = pair.sides[1].layers.layers[i];
        const double change = now.figures.mean - pair.sides[0].layers.layers[i].figures.mean;
        if (change != 0)
            bars.push_back({now.band.name,
                            std::abs(change),
                            format_value(change, Unit::SizeChange),
                            {change > 0 ? rose : fell},
                            now.band.name.is_remainder()});
    }
    std::ranges::stable_sort(bars, std::greater{}, &Bar::value);
    if (bars.empty()) {
        canvas.add_message("Nothing changed.");
    } else {
        add_bars(canvas, canvas.free, std::move(bars));
    }
}

}  // namespace

HeapPair heap_pair_of(const Analysis& before, const Analysis& now, const Alignment& alignment, std::size_t top,
                      Palette palette) {
    auto [old_layers, new_layers] = shared_layers(*before.live_heap(), *now.live_heap(), alignment, top);
    std::vector<FillRequest> requests = fill_requests(new_layers.layers, palette);
    for (std::size_t i = 0; i < requests.size(); ++i) requests[i].weight += old_layers.layers[i].figures.mean;
    const std::vector<Fill> fills = assign_fills(requests, palette);
    const auto caption = [](std::string_view side, const Analysis& run) {
        return fmt::format("{}: {}", side, run.profile().file);
    };
    return {.sides = {HeapChart{.layers = std::move(old_layers), .fills = fills, .markers = before.profile().markers},
                      HeapChart{.layers = std::move(new_layers), .fills = fills, .markers = now.profile().markers}},
            .captions = {caption("Old", before), caption("New", now)}};
}

Scene lay_out(const HeapPair& pair, std::optional<Size> size, const MeasureText& measure) {
    const auto& [before, now] = pair.sides;
    const bool timed = before.layers.spans_time() && now.layers.spans_time();
    Canvas canvas(size.value_or(timed ? Size{1200, 540} : Size{.height = bar_chart_height(now.fills.size())}),
                  pair.heading, measure);
    if (!timed) {
        add_change_bars(canvas, pair);
        return std::move(canvas.scene);
    }

    std::vector<LegendEntry> legend = legend_of(now);
    const std::vector<LegendEntry> old_legend = legend_of(before);
    for (std::size_t i = 0; i < legend.size(); ++i)
        legend[i].figure = fmt::format("{} → {}", old_legend[i].figure, legend[i].figure);
    canvas.add_legend(std::move(legend), "largest size, old → new");

    std::array frames{frame_of(before), frame_of(now)};
    const auto joint = [](Range a, Range b) { return Range{std::min(a.low, b.low), std::max(a.high, b.high)}; };
    frames[0].value = frames[1].value = joint(frames[0].value, frames[1].value);
    if (frames[0].clock == frames[1].clock) frames[0].time = frames[1].time = joint(frames[0].time, frames[1].time);
    constexpr double gutter = 24;
    const double width = (canvas.free.width() - gutter) / 2;
    for (std::size_t side = 0; side < 2; ++side) {
        const double left = canvas.free.left + (width + gutter) * static_cast<double>(side);
        frames.at(side).caption = pair.captions.at(side);
        if (frames.at(1 - side).markers.empty() != frames.at(side).markers.empty())
            frames[0].markers = frames[1].markers = {};  // they would shift one plot
        add_heap_plot(canvas, {left, canvas.free.top, left + width, canvas.free.bottom}, pair.sides.at(side),
                      frames.at(side));
    }
    return std::move(canvas.scene);
}

FlameGraph flame_of(const TreeDiff& diff, Metric metric, Palette palette) {
    const Colour up = palette == Palette::Grey ? Colour{0x8F8F8F} : rose;
    const Colour down = palette == Palette::Grey ? Colour{0xF7F7F7} : fell;
    const Colour same = palette == Palette::Grey ? Colour{0xCFCFCF} : unchanged;
    constexpr std::array units{Unit::TimeChange, Unit::SizeChange, Unit::CountChange};  // by Metric
    const Unit unit = units.at(static_cast<std::size_t>(metric));
    FlameGraph graph{.key = {{"more than before", up}, {"the same", same}, {"less than before", down}}};
    for (std::size_t i = 0; i < diff.frames.size(); ++i) {
        const Frame& frame = diff.frames[i];
        const double change = diff.changes[i];
        const double strength = frame.total > 0 ? std::sqrt(std::min(1.0, std::abs(change) / frame.total)) : 0;
        graph.boxes.push_back({frame_label(frame, diff.tree), frame.node == no_id ? "" : format_value(change, unit),
                               frame.depth, frame.total, blend(same, change > 0 ? up : down, strength)});
    }
    return graph;
}

}  // namespace heapscope
