// The options of commands that draw, and the way from a layout to its file.
#pragma once

#include <CLI/CLI.hpp>
#include <future>

#include "render/chart/canvas.h"
#include "render/chart/painter.h"
#include "render/chart/palette.h"

namespace heapscope {

/// Starts loading the fonts on another thread.
[[nodiscard]] std::future<Typesetter> load_fonts();

struct PictureOptions {
    std::string output;
    std::optional<PictureFormat> format;
    std::optional<Size> size;
    std::optional<std::string> title;
    Palette palette = Palette::Colour;

    void add_to(CLI::App& command, const std::string& output_help);

    /// Checks the output before any time goes into reading, and starts loading the fonts.
    void prepare(const std::vector<std::string>& inputs, std::string_view default_stem_ending = "");
    /// The same for a command that prints its result and draws only when asked. Says whether it was.
    bool prepare_beside_text(const std::vector<std::string>& inputs);
    [[nodiscard]] Heading heading(const Profile& profile, const std::string& subject) const;
    /// Any chart that has a heading and a `lay_out`.
    template <class Chart>
    void draw(const Chart& chart) {
        write(chart.heading, [&](const MeasureText& measure) { return lay_out(chart, size, measure); });
    }

private:
    void write(const Heading& heading, const std::function<Scene(const MeasureText&)>& lay_out);

    std::future<Typesetter> fonts_;
    bool announce_ = false;  // the output's name is ours, so users are told it
};

}  // namespace heapscope
