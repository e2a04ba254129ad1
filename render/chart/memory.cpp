#include "render/chart/memory.h"

#include "analysis/runtime.h"

namespace heapscope {

std::vector<Overlay> memory_overlays(const Runtime& runtime, bool in_colour) {
    std::vector<Overlay> overlays;
    const auto add = [&](const std::deque<Reading>& series, const char* name, Colour colour, Colour grey, bool dashed) {
        if (series.empty()) return;
        Overlay& overlay = overlays.emplace_back(
            Overlay{.name = name, .colour = in_colour ? colour : grey, .dashed = dashed && !in_colour});
        for (const auto [time, bytes] : series) {
            overlay.times.push_back(time);
            overlay.values.push_back(static_cast<double>(bytes));
        }
    };
    add(runtime.heap_size, "heap size", Colour{0xB83D7A}, ink::text, true);
    add(runtime.blocks_size, "blocks in use", Colour{0xE69F00}, ink::axis, false);
    add(before_exit(runtime.live_bound, runtime), "upper bound, any GC", Colour{0xE69F00}, ink::axis, false);
    add(before_exit(runtime.live, runtime), "live after major GC", Colour{0x3D7FC7}, ink::text, false);
    return overlays;
}

}  // namespace heapscope
