// Flame graphs.
#pragma once

#include "analysis/tree/frames.h"
#include "render/chart/canvas.h"
#include "render/chart/palette.h"

namespace heapscope {

struct FlameBox {
    std::string name;
    std::string figure;
    std::uint32_t depth = 0;
    double amount = 0;
    Colour colour{};
};

struct FlameGraph {
    Heading heading;
    std::vector<FlameBox> boxes;  // in pre-order from one root
    bool hanging = false;         // from a root at the top
    std::vector<std::pair<std::string, Colour>> key;
};

/// Frames are tinted by module, or by name if there is only one module.
class FrameColours {
public:
    FrameColours(const std::map<std::string, double>& module_sizes, Palette palette);
    [[nodiscard]] Colour of(const CostCentre& centre) const;

    std::vector<std::pair<std::string, Colour>> key;  // of the largest modules

private:
    Palette palette_;
};

/// What a flame graph of this size can show.
[[nodiscard]] Pruning flame_pruning(std::optional<Size> size);

[[nodiscard]] FlameGraph flame_of(const CallTree& tree, const std::vector<Frame>& frames, Direction direction,
                                  Palette palette);

/// Without a size, it is as tall as its deepest stack.
[[nodiscard]] Scene lay_out(const FlameGraph& graph, std::optional<Size> size, const MeasureText& measure);

}  // namespace heapscope
