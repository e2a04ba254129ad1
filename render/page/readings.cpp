// The page's data on the runtime's readings over time.
#include <algorithm>

#include "analysis/runtime/figures.h"
#include "analysis/runtime/resources.h"
#include "render/chart/memory.h"
#include "render/chart/thinning.h"
#include "render/page/parts.h"
#include "render/text/shorten.h"

namespace heapscope {
namespace {

void write_curve(CompactJson& json, const Overlay& curve) {
    // Thinned as if it were drawn large, so that its extremes stay.
    const Point scale{900 / std::max(curve.times.back(), 1e-9), 1000 / std::max(std::ranges::max(curve.values), 1e-9)};
    std::vector<Point> points;
    for (std::size_t i = 0; i < curve.times.size(); ++i)
        points.push_back({curve.times[i] * scale.x, curve.values[i] * scale.y});
    if (points.size() > 2000) points = thin(points);
    json.object([&] {
        json.key("label").text(curve.name);
        write_colour(json.key("colour"), curve.colour);
        json.key("thinned").flag(points.size() < curve.times.size());
        json.key("times").array(points, [&](Point point) { json.raw(fmt::format("{:.7g}", point.x / scale.x)); });
        json.key("values").array(points, [&](Point point) { json.raw(fmt::format("{:.10g}", point.y / scale.y)); });
    });
}

/// Of the labels that ever have several threads at once.
std::vector<Overlay> thread_curves(const Profile& run) {
    constexpr std::size_t most_curves = 6;
    constexpr double fewest_threads = 10;
    std::vector<Overlay> curves;
    if (!run.runtime) return curves;
    const ThreadHistory& history = run.runtime->threads;
    for (const ThreadGroup& group : thread_groups_of(run)) {
        Overlay curve{.name = group.label.empty() ? "(no label)" : cut_to_width(group.label, 40, width_in_columns),
                      .values = alive_over_time(group)};
        if (curves.size() == most_curves || curve.values.size() < 2 || std::ranges::max(curve.values) < fewest_threads)
            continue;
        for (std::size_t i = 1; i <= curve.values.size(); ++i)
            curve.times.push_back(history.start + static_cast<double>(i) * history.stretch);
        curve.colour = fills_of(Palette::Colour)[curves.size()].colour;
        curves.push_back(std::move(curve));
    }
    return curves;
}

}  // namespace

void write_markers(CompactJson& json, const std::vector<Marker>& markers) {
    constexpr std::size_t most_markers = 1000;
    const std::size_t stride = markers.size() / most_markers + 1;
    json.object([&] {
        json.key("count").number(static_cast<double>(markers.size()));
        json.key("shown").array([&] {
            for (std::size_t i = 0; i < markers.size(); i += stride) {
                json.array([&] {
                    json.number(markers[i].time);
                    json.text(cut_to_width(markers[i].text, 40, width_in_columns));
                });
            }
        });
    });
}

void write_readings(CompactJson& json, const Analysis& run) {
    constexpr std::size_t most_pauses = 2000;
    constexpr std::size_t rate_stretches = 120;
    json.object([&] {
        if (run.memory().over_time.size() > 1)
            write_chart(json.key("account"), with_memory_account({}, run.memory(), Palette::Colour),
                        "Memory held, by what it is for");
        json.key("threads").array(thread_curves(run.profile()),
                                  [&](const Overlay& curve) { write_curve(json, curve); });
        if (!run.profile().runtime) return;
        const Runtime& runtime = *run.profile().runtime;
        json.key("memory").array(memory_overlays(runtime, true),
                                 [&](const Overlay& curve) { write_curve(json, curve); });
        const auto write_series = [&](const char* key, const char* name, Colour colour, const TimeSeries& series) {
            if (series.times.size() > 1) write_curve(json.key(key), {name, series.times, series.values, colour});
        };
        write_series("pauses", "longest pause", Colour{0xCC6677}, longest_pauses(runtime, most_pauses));
        write_series("allocation", "allocation rate", Colour{0x44AA99}, allocation_rates(runtime, rate_stretches));
    });
}

}  // namespace heapscope
