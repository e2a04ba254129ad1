#include <set>

#include "render/chart/heap_chart.h"
#include "render/chart/thinning.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

Strings tick_labels(const Axis& axis) {
    Strings labels;
    for (const auto& tick : axis.ticks) labels.push_back(tick.label);
    return labels;
}

}  // namespace

TEST_CASE("ticks are round and carry units at any scale", "[chart]") {
    CHECK(tick_labels(time_axis(0, 0.003, Clock::Wall, 4)) == Strings{"0", "1 ms", "2 ms", "3 ms"});
    CHECK(tick_labels(time_axis(0, 9 * 86400, Clock::Wall, 3)) == Strings{"0", "5 d"});
    CHECK(tick_labels(time_axis(12.01, 12.05, Clock::Wall, 3)) == Strings{"12.02 s", "12.04 s"});
    CHECK(tick_labels(byte_axis(0, 2, 9)) == Strings{"0", "1 B", "2 B"});
    CHECK(tick_labels(byte_axis(0, 1.3e12, 3)) == Strings{"0", "0.5 TiB", "1.0 TiB"});
}

TEST_CASE("thinning keeps every spike and dip", "[chart][property]") {
    std::mt19937 random(GENERATE(range(0U, 10U)));
    std::vector<Point> curve;
    for (int i = 0; i < 20'000; ++i) curve.push_back({i * 0.03, 200 + static_cast<double>(random() % 10)});
    std::vector<Point> spikes;
    for (std::size_t i = 0; i < 10; ++i) {
        Point& point = curve[i * 2000 + random() % 1500];
        point.y = i % 2 == 0 ? 20 + static_cast<double>(i) : 400 + static_cast<double>(i);
        spikes.push_back(point);
    }
    const std::vector<Point> thinned = thin(curve);
    CHECK(thinned.size() < 1000);
    CHECK(std::ranges::is_sorted(thinned, {}, &Point::x));
    for (const Point& spike : spikes) {
        CHECK(std::ranges::any_of(
            thinned, [&](const Point& point) { return point.y == spike.y && std::abs(point.x - spike.x) < 2; }));
    }
}

TEST_CASE("fills never repeat, and neighbours nearly always differ for every reader", "[chart][property]") {
    int weak_edges = 0;
    for (int run = 0; run < 20; ++run) {
        std::vector<FillRequest> requests;
        for (int band = 0; band < 15; ++band)
            requests.push_back({fmt::format("band {} of {}", band, run), static_cast<double>(band * 7 % 15)});
        const auto fills = assign_fills(requests, Palette::Colour);
        std::set<Colour> used;
        for (const Fill& fill : fills) used.insert(fill.colour);
        CHECK(used.size() == 15);
        for (std::size_t i = 1; i < fills.size(); ++i)
            weak_edges += least_distance(fills[i - 1].colour, fills[i].colour) < clear_distance ? 1 : 0;
    }
    CHECK(weak_edges <= 2);
}

TEST_CASE("a large band keeps its colour among other bands", "[chart]") {
    const auto before = assign_fills({{"ARR_WORDS", 9}, {"Bin", 1}}, Palette::Colour);
    const auto after = assign_fills({{"THUNK", 2}, {"Tip", 1}, {"ARR_WORDS", 5}}, Palette::Colour);
    CHECK(before[0] == after[2]);
}

TEST_CASE("long names leave the plot most of the page, and nothing leaves the page", "[chart]") {
    const std::string tail(300, 'x');
    const Heap heap = heap_of({{"a" + tail, {900, 500}}, {"b" + tail, {100, 700}}});
    HeapChart chart{.layers = choose_layers(heap, measure(heap), 0, LayerOrder::Size)};
    chart.fills = assign_fills(fill_requests(chart.layers.layers, Palette::Colour), Palette::Colour);
    const auto measure = [](std::string_view text, Font /*font*/) { return 6.0 * static_cast<double>(text.size()); };
    const Scene scene = lay_out(chart, std::nullopt, measure);
    double widest_area = 0;
    Strings texts;
    for (const auto& shape : scene.shapes) {
        if (const auto* area = std::get_if<Area>(&shape)) {
            const auto [left, right] = std::ranges::minmax(area->polygon, {}, &Point::x);
            widest_area = std::max(widest_area, right.x - left.x);
        } else if (const auto* label = std::get_if<Label>(&shape)) {
            texts.push_back(label->text.substr(0, 11));
            if (label->align == Align::Left) CHECK(label->at.x + measure(label->text, label->font) <= scene.width);
        }
    }
    CHECK(widest_area > scene.width * 0.55);
    CHECK(std::ranges::find(texts, "bxxxxxxxxxx") < std::ranges::find(texts, "axxxxxxxxxx"));  // as they are stacked
    CHECK(std::ranges::count(texts, "peak 1.17 K") == 1);
}

}  // namespace heapscope::test
