// A picture as plain geometry, in points from the top left. Layouts make one, and the painter draws it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace heapscope {

struct Point {
    double x = 0;
    double y = 0;
};

struct Box {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    [[nodiscard]] double width() const { return right - left; }
    [[nodiscard]] double height() const { return bottom - top; }
};

/// 0xRRGGBB. Nothing is translucent, because PostScript would turn it into a bitmap.
enum class Colour : std::uint32_t {};

namespace ink {
constexpr Colour paper{0xFFFFFF};
constexpr Colour grid{0xE8E8E8};
constexpr Colour axis{0x9A9A9A};
constexpr Colour quiet{0x666666};
constexpr Colour text{0x222222};
constexpr Colour alarm{0xB3261E};
}  // namespace ink

enum class Hatch : std::uint8_t { None, Rising, Falling, Crossed };

struct Fill {
    Colour colour{};
    Hatch hatch = Hatch::None;
    bool operator==(const Fill&) const = default;
};

struct Area {
    std::vector<Point> polygon;
    Fill fill;
    std::optional<Box> clip;
};

struct Line {
    std::vector<Point> points;
    Colour colour = ink::axis;
    double width = 1;
    bool dashed = false;
    std::optional<Box> clip;
};

struct Dot {
    Point centre;
    double radius = 3;
    Colour colour = ink::text;
};

enum class Font : std::uint8_t { Body, Title };
enum class Align : std::uint8_t { Left, Centre, Right };

struct Label {
    std::string text;  // printable
    Point at;          // y is the middle of the line
    Align align = Align::Left;
    Colour colour = ink::text;
    Font font = Font::Body;
};

using MeasureText = std::function<double(std::string_view, Font)>;

struct Scene {
    double width = 0;
    double height = 0;
    std::vector<std::variant<Area, Line, Dot, Label>> shapes;  // from back to front

    template <class Shape>
    void add(Shape shape) {
        shapes.emplace_back(std::move(shape));
    }
    void add_box(const Box& box, Fill fill) {
        add(Area{{{box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}}, fill});
    }
};

}  // namespace heapscope
