#include "render/chart/flame.h"

#include <algorithm>
#include <map>

#include "analysis/ranking.h"
#include "parsers/model/name_table.h"
#include "render/text/cost_words.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

constexpr double row_height = 19;
constexpr double least_row_height = 14;
constexpr double furniture = 130;  // the height of the heading, key and notes
constexpr Colour plain_frame{0xE4E4E4};

Colour tint(Colour colour) { return blend(colour, ink::paper, ink_on(colour) == ink::text ? 0.25 : 0.55); }

void add_key(Canvas& canvas, const std::vector<std::pair<std::string, Colour>>& key) {
    if (key.empty()) return;
    const double y = canvas.free.bottom - line_height / 2;
    double x = canvas.free.left;
    for (const auto& [name, colour] : key) {
        std::string label = shorten_names({name}, 190, canvas.body_width()).front();
        const double right = x + 16 + canvas.width_of(label);
        if (right > canvas.free.right) break;
        canvas.scene.add_box({x, y - 5.5, x + 11, y + 5.5}, {colour});
        canvas.scene.add(Label{std::move(label), {x + 16, y}, Align::Left, ink::quiet});
        x = right + 16;
    }
    canvas.free.bottom -= line_height + 10;
}

void add_frame(Canvas& canvas, const FlameBox& frame, Box box) {
    box.right -= std::min(1.0, box.width() / 4);
    canvas.scene.add_box(box, {frame.colour});
    const double room = box.width() - 8;
    if (room < 30) return;
    const double y = (box.top + box.bottom) / 2;
    std::string name = cut_to_width(frame.name, room, canvas.body_width());
    if (canvas.width_of(name) + 10 + canvas.width_of(frame.figure) <= room)
        canvas.scene.add(Label{frame.figure, {box.right - 4, y}, Align::Right, blend(frame.colour, ink::text, 0.72)});
    canvas.scene.add(Label{std::move(name), {box.left + 4, y}});
}

}  // namespace

Pruning flame_pruning(std::optional<Size> size) {
    constexpr std::uint32_t most_rows = 150;
    return {.least_share = 1 / size.value_or(Size{}).width,
            .most_depth =
                size ? static_cast<std::uint32_t>(std::max(2.0, (size->height - furniture) / least_row_height - 1))
                     : most_rows};
}

FrameColours::FrameColours(const std::map<std::string, double>& module_sizes, Palette palette) : palette_(palette) {
    std::vector<FillRequest> requests;
    for (const auto& [module, size] : module_sizes) {
        if (!module.empty() && module != "MAIN") requests.push_back({module, size});
    }
    std::ranges::stable_sort(requests, std::greater{}, &FillRequest::weight);
    if (requests.size() < 2 || palette != Palette::Colour || requests[1].weight <= 0.03 * requests[0].weight) return;
    requests = first_of(std::move(requests), 8);
    const std::vector<Fill> fills = assign_fills(requests, palette, Touching::All);
    for (std::size_t i = 0; i < requests.size(); ++i) key.emplace_back(requests[i].key, tint(fills[i].colour));
}

Colour FrameColours::of(const CostCentre& centre) const {
    if (centre.is_remainder) return plain_frame;
    const double shade = static_cast<double>(stable_hash(centre.label) % 101) / 100;
    if (palette_ == Palette::Grey) return blend(Colour{0xB4B4B4}, Colour{0xDADADA}, shade);
    if (key.empty()) return blend(Colour{0xF29E74}, Colour{0xF7DC8F}, shade);
    const auto known = std::ranges::find(key, centre.module, &std::pair<std::string, Colour>::first);
    return known == key.end() ? Colour{0xD5D2C8} : known->second;
}

FlameGraph flame_of(const CallTree& tree, const std::vector<Frame>& frames, Direction direction, Palette palette) {
    std::map<std::string, double> module_sizes;
    for (const Frame& frame : frames) {
        if (frame.centre != no_id) module_sizes[tree.centres[frame.centre].module] += frame.total;
    }
    const FrameColours colours(module_sizes, palette);
    FlameGraph graph{.hanging = direction == Direction::BottomUp, .key = colours.key};
    for (const Frame& frame : frames) {
        graph.boxes.push_back({frame_label(frame, tree), format_percent(100 * frame.total / frames.front().total),
                               frame.depth, frame.total,
                               frame.centre == no_id ? plain_frame : colours.of(tree.centres[frame.centre])});
    }
    return graph;
}

Scene lay_out(const FlameGraph& graph, std::optional<Size> size, const MeasureText& measure) {
    const double whole = graph.boxes.front().amount;
    const double least = whole / size.value_or(Size{}).width / 2;
    double rows = 1;
    for (const FlameBox& box : graph.boxes) rows = std::max(rows, box.amount >= least ? box.depth + 1.0 : 0);

    const auto canvas_of = [&](Size canvas_size) {
        Canvas canvas(canvas_size, graph.heading, measure);
        add_key(canvas, graph.key);
        return canvas;
    };
    Canvas canvas = canvas_of(size.value_or(Size{}));
    if (!size) canvas = canvas_of({.height = Size{}.height - canvas.free.height() + rows * row_height + 6});
    const Box area{canvas.free.left, canvas.free.top, canvas.free.right, canvas.free.bottom - 6};
    const double step = std::min(28.0, area.height() / rows);

    std::vector<double> next_left{area.left};  // by depth
    for (const FlameBox& frame : graph.boxes) {
        const double left = next_left[frame.depth];
        const double right = left + area.width() * frame.amount / whole;
        next_left.resize(frame.depth + 2);
        next_left[frame.depth] = right;
        next_left[frame.depth + 1] = left;
        const double top = graph.hanging ? area.top + frame.depth * step : area.bottom - (frame.depth + 1) * step;
        if (frame.amount >= least) add_frame(canvas, frame, {left, top, right, top + step - 1});
    }
    return std::move(canvas.scene);
}

}  // namespace heapscope
