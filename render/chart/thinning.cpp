#include "render/chart/thinning.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace heapscope {
namespace {

constexpr double column_width = 1.5;
constexpr double tolerance = 0.3;

/// A crowded column keeps its two extremes, spread out so that a spike is wide enough to take ink.
std::vector<Point> column_extremes(const std::vector<Point>& curve) {
    std::vector<Point> kept{curve.front()};
    const auto last = curve.end() - 1;
    for (auto start = curve.begin() + 1; start != last;) {
        const double right = start->x + column_width;
        const auto end = std::find_if(start + 1, last, [right](const Point& point) { return point.x >= right; });
        if (end - start <= 2) {
            kept.insert(kept.end(), start, end);
        } else {
            const auto [low, high] =
                std::minmax_element(start, end, [](const Point& a, const Point& b) { return a.y < b.y; });
            const double width = std::min(right, end->x) - start->x;
            // Next to a gap, the outer points decide where the long line across it runs.
            if (start->x - (start - 1)->x > column_width) kept.push_back(*start);
            kept.push_back({start->x + width / 4, std::min(low, high)->y});
            kept.push_back({start->x + 3 * width / 4, std::max(low, high)->y});
            if (end->x - right > column_width) kept.push_back({right, (end - 1)->y});
        }
        start = end;
    }
    kept.push_back(*last);
    return kept;
}

/// Drops the points that a straight line passes within the tolerance of.
std::vector<Point> without_straight_runs(const std::vector<Point>& curve) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<Point> kept{curve.front()};
    double least_slope = -infinity;
    double most_slope = infinity;
    for (std::size_t i = 1; i + 1 < curve.size(); ++i) {
        const Point from = kept.back();
        if (const double run = curve[i].x - from.x; run > 0) {
            least_slope = std::max(least_slope, (curve[i].y - tolerance - from.y) / run);
            most_slope = std::min(most_slope, (curve[i].y + tolerance - from.y) / run);
            const double slope_to_next = (curve[i + 1].y - from.y) / (curve[i + 1].x - from.x);
            if (least_slope <= slope_to_next && slope_to_next <= most_slope) continue;
        }
        kept.push_back(curve[i]);
        least_slope = -infinity;
        most_slope = infinity;
    }
    kept.push_back(curve.back());
    return kept;
}

}  // namespace

std::vector<Point> thin(const std::vector<Point>& curve) {
    return curve.size() < 3 ? curve : without_straight_runs(column_extremes(curve));
}

}  // namespace heapscope
