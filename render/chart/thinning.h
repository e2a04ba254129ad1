// Leaves out the points of a curve that could not be seen, since drawing a point costs more than reading one.
#pragma once

#include <vector>

#include "render/chart/scene.h"

namespace heapscope {

/// `curve` is in points on the canvas, with x never falling. Its ends stay, and so do the highest and lowest value of
/// every column, so that no spike is lost however brief.
[[nodiscard]] std::vector<Point> thin(const std::vector<Point>& curve);

}  // namespace heapscope
