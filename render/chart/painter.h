// The one Cairo path from a Scene to every picture format.
#pragma once

#include <array>

#include "render/chart/typesetter.h"

namespace heapscope {

enum class PictureFormat : std::uint8_t { Svg, Png, Pdf, Ps, Eps };
constexpr std::array<std::string_view, 5> picture_extensions{"svg", "png", "pdf", "ps", "eps"};

/// `svg`, `png` and so on, in either case.
[[nodiscard]] std::optional<PictureFormat> picture_format_of(std::string extension);

/// Where a scene lies on its sheet of paper.
struct Sheet {
    double width = 0;
    double height = 0;
    Point origin;  // of the scene
    double scale = 1;
    bool turned = false;  // a quarter turn clockwise

    /// The scene alone, enlarged by `scale`.
    [[nodiscard]] static Sheet around(const Scene& scene, double scale = 1);
};

struct Picture {
    std::string title;          // for the file's metadata
    std::vector<Scene> scenes;  // one to a sheet; only PS and PDF hold more than one
    Sheet sheet;
};

/// The bytes of the file, which are the same whenever the picture is.
[[nodiscard]] std::string paint(const Picture& picture, PictureFormat format, const Typesetter& typesetter);

}  // namespace heapscope
