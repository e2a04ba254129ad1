// The page's data on the runtime's readings over time.
#include <algorithm>

#include "analysis/runtime/figures.h"
#include "render/chart/memory.h"
#include "render/chart/thinning.h"
#include "render/page/parts.h"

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

}  // namespace

void write_readings(CompactJson& json, const Runtime& runtime) {
    constexpr std::size_t buckets = 240;
    json.object([&] {
        json.key("memory").array(memory_overlays(runtime, true),
                                 [&](const Overlay& curve) { write_curve(json, curve); });
        const auto write_series = [&](const char* key, const char* name, Colour colour, const TimeSeries& series) {
            if (series.times.size() > 1) write_curve(json.key(key), {name, series.times, series.values, colour});
        };
        write_series("pauses", "longest pause", Colour{0xCC6677}, longest_pauses(runtime, buckets));
        write_series("allocation", "allocation rate", Colour{0x44AA99}, allocation_rates(runtime, buckets / 2));
    });
}

}  // namespace heapscope
