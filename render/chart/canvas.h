// What every chart has around its plot: a heading, notes and a legend.
#pragma once

#include "parsers/model/profile.h"
#include "render/chart/scene.h"
#include "render/text/shorten.h"

namespace heapscope {

constexpr double line_height = 16;

struct Size {
    double width = 960;
    double height = 540;
};

struct Heading {
    std::string title;
    std::string subtitle;
    std::string aside;               // at the right of the title
    std::vector<std::string> notes;  // under the plot

    /// With the command and date as its subtitle, and a note if the profile is not complete.
    [[nodiscard]] static Heading of(const Profile& profile, const std::string& subject);
};

struct LegendEntry {
    Name name;
    std::string figure;
    Fill fill;
    enum class Swatch : std::uint8_t { Box, Line, DashedLine } swatch = Swatch::Box;
    bool quiet = false;
    double weight = 0;  // when there is no room for all, the lightest are left out
};

/// A scene being laid out, and the part of it that is still free.
class Canvas {
public:
    Canvas(Size size, const Heading& heading, MeasureText measure);

    [[nodiscard]] double width_of(std::string_view text) const { return measure_(text, Font::Body); }
    [[nodiscard]] TextWidth body_width() const {
        return [this](std::string_view text) { return width_of(text); };
    }
    /// Breaks text into lines.
    [[nodiscard]] std::vector<std::string> wrap(std::string_view text, double width) const;

    /// Lists `entries` downwards at the right, in at most a third of the free width.
    void add_legend(std::vector<LegendEntry> entries, const std::string& figure_heading);
    /// A legend with the canvas to itself.
    void add_key(std::vector<LegendEntry> entries, const std::string& figure_heading);
    /// Fills the free part with a message, in place of a plot.
    void add_message(std::string_view text);

    Scene scene;
    Box free;

private:
    /// Returns the left edge of the list.
    double add_entries(std::vector<LegendEntry> entries, const std::string& figure_heading, double most_width,
                       Align align);

    MeasureText measure_;
};

}  // namespace heapscope
