#include "render/chart/memory.h"

#include "analysis/runtime/figures.h"
#include "render/text/memory_words.h"

namespace heapscope {

HeapChart with_memory_account(HeapChart chart, const MemoryHistory& memory, Palette palette) {
    // What the program needs is dark and lies lowest, waste is warm, and the collector's room is pale.
    constexpr std::array<std::uint32_t, memory_part_count> colours{0x4477AA, 0xEE8866, 0x44AA99, 0x8A8F98,
                                                                   0xA9D3EC, 0xDDCC77, 0x882255};
    Heap heap{.clock = Clock::Wall};
    std::vector<MemoryPart> parts;
    for (const MemoryPart part : memory_parts) {
        if (std::ranges::none_of(memory.over_time,
                                 [&](const MemoryAccount& account) { return account.size_of(part) > 0; }))
            continue;
        const auto index = static_cast<std::size_t>(part);
        chart.fills.push_back(palette == Palette::Colour ? Fill{Colour{colours.at(index)}} : fills_of(palette)[index]);
        heap.bands.add({std::string(words_for(part).name)});
        parts.push_back(part);
    }
    for (const MemoryAccount& account : memory.over_time) {
        Census& census = heap.censuses.emplace_back(Census{*account.time, account.total()});
        for (std::size_t i = 0; i < parts.size(); ++i) census.sizes.push_back({BandId(i), account.size_of(parts[i])});
    }
    chart.layers = layers_of(heap);
    return chart;
}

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
    add(runtime.heap_size, "memory in use", Colour{0xB83D7A}, ink::text, true);
    add(runtime.blocks_size, "memory that is not free", Colour{0xE69F00}, ink::axis, false);
    add(before_exit(runtime.live_bound, runtime), "live data, at most", Colour{0xE69F00}, ink::axis, false);
    add(before_exit(runtime.live, runtime), "live data", Colour{0x3D7FC7}, ink::text, false);
    return overlays;
}

}  // namespace heapscope
