// Measures and draws text with Pango, which finds a font for every script.
#pragma once

#include <array>
#include <memory>

#include "render/chart/scene.h"

using cairo_t = struct _cairo;            // NOLINT(bugprone-reserved-identifier): the libraries' own names
using PangoLayout = struct _PangoLayout;  // NOLINT(bugprone-reserved-identifier)

namespace heapscope {

class Typesetter {
public:
    /// Loads the fonts, which takes long enough to be worth doing while the input is read. Throws if there are none.
    Typesetter();

    [[nodiscard]] double width(std::string_view text, Font font) const;
    [[nodiscard]] MeasureText measurer() const {
        return [this](std::string_view text, Font font) { return width(text, font); };
    }
    void draw(cairo_t* cairo, const Label& label) const;

private:
    struct Release {
        void operator()(void* object) const;
    };
    [[nodiscard]] PangoLayout* set(std::string_view text, Font font) const;

    std::array<std::unique_ptr<PangoLayout, Release>, 2> layouts_;  // by Font
};

}  // namespace heapscope
