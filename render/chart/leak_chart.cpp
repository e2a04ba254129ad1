#include "render/chart/leak_chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/heap/layers.h"
#include "render/chart/heap_chart.h"
#include "render/describe/leak_finding.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

constexpr double panel_height = 250;
constexpr std::size_t most_panels = 4;
constexpr std::size_t most_lines = 5;

HeapChart panel_of(const LeakChart& chart, const Leak* leak) {
    const Heap& heap = *chart.run.live_heap();
    std::vector<BandId> suspects;
    if (leak != nullptr) {
        for (const Suspect& suspect : leak->suspects) suspects.push_back(suspect.band);
    }
    HeapChart panel{.layers = layers_of(heap, chart.run.live_figures(), first_of(suspects, most_lines)),
                    .style = ChartStyle::Lines,
                    .label_peak = false};
    std::ranges::reverse(panel.layers.layers);
    panel.fills = assign_fills(fill_requests(panel.layers.layers, chart.palette), chart.palette, Touching::All);

    // The trend is that of the sum, so the sum is drawn unless one band is all of it.
    const bool of_heap = leak == nullptr || leak->kind != LeakKind::Growth;
    if (of_heap || suspects.size() > 1) {
        panel.overlays.push_back({of_heap ? "whole heap" : count_of(suspects.size(), "band") + " together",
                                  panel.layers.times, of_heap ? totals_of(heap) : totals_of(heap, suspects),
                                  ink::quiet});
    }
    if (leak != nullptr)
        panel.overlays.push_back({"mean rate",
                                  {leak->since, leak->until},
                                  {leak->from, leak->from + leak->growth},
                                  chart.palette == Palette::Grey ? ink::text : ink::alarm,
                                  true});
    return panel;
}

}  // namespace

Scene lay_out(const LeakChart& chart, std::optional<Size> size, const MeasureText& measure) {
    const Heap& heap = *chart.run.live_heap();
    std::vector<Leak> leaks;
    for (const auto* found : {&chart.verdict.failing, &chart.verdict.observed}) {
        for (const RuleResult& result : *found) leaks.push_back(*result.leak);
    }
    const std::size_t room = size ? static_cast<std::size_t>(std::max(1.0, (size->height - 80) / 180)) : most_panels;
    const std::size_t panels = std::clamp<std::size_t>(leaks.size(), 1, room);
    Heading heading = chart.heading;
    if (leaks.size() > panels) heading.notes.push_back(count_of(leaks.size() - panels, "more finding") + " not drawn.");
    Canvas canvas(size.value_or(Size{.height = std::max(440.0, 100 + panel_height * static_cast<double>(panels))}),
                  heading, measure);
    if (heap.censuses.size() < 2) {
        canvas.add_message("There are too few censuses to draw.");
        return std::move(canvas.scene);
    }

    const Box whole = canvas.free;
    const double height = whole.height() / static_cast<double>(panels);
    for (std::size_t i = 0; i < panels; ++i) {
        const Leak* const leak = leaks.empty() ? nullptr : &leaks[i];
        const double top = whole.top + height * static_cast<double>(i);
        const char* const no_leak =
            chart.run.leaks().can_tell ? "Nothing keeps growing." : "There are too few censuses to tell.";
        const std::string caption = leak != nullptr ? plain_text(leak_headline(*leak, heap)) : no_leak;
        canvas.scene.add(
            Label{cut_to_width(caption, whole.width(), canvas.body_width()), {whole.left, top + line_height / 2}});

        const HeapChart panel = panel_of(chart, leak);
        canvas.free = {whole.left, top + line_height + 4, whole.right,
                       top + height - (i + 1 < panels ? line_height : 0)};
        const Box area = canvas.free;
        if (panels == 1) {
            canvas.add_legend(legend_of(panel), "largest size");
        } else {  // so that the time axes line up
            canvas.free.left = area.right - area.width() / 4;
            canvas.add_key(legend_of(panel), "largest size");
            canvas.free = {area.left, area.top, canvas.free.left - 22, area.bottom};
        }
        add_heap_plot(canvas, canvas.free, panel, frame_of(panel));
    }
    return std::move(canvas.scene);
}

}  // namespace heapscope
