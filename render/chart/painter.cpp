#include "render/chart/painter.h"

#include <cairo-pdf.h>
#include <cairo-ps.h>
#include <cairo-svg.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "parsers/error.h"
#include "parsers/unicode.h"
#include "render/chart/palette.h"

namespace heapscope {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

void check(cairo_status_t status) {
    if (status != CAIRO_STATUS_SUCCESS) throw Error("the picture cannot be drawn: {}", cairo_status_to_string(status));
}

cairo_status_t append(void* file, const unsigned char* bytes, unsigned int length) noexcept {
    try {
        static_cast<std::string*>(file)->append(reinterpret_cast<const char*>(bytes), length);
        return CAIRO_STATUS_SUCCESS;
    } catch (const std::bad_alloc&) {
        return CAIRO_STATUS_NO_MEMORY;
    }
}

Surface open_surface(const Picture& picture, PictureFormat format, std::string& file) {
    const double width = picture.sheet.width;
    const double height = picture.sheet.height;
    std::string title = printable(picture.title.substr(0, 200));
    cairo_surface_t* surface = nullptr;
    if (format == PictureFormat::Png) {
        surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, static_cast<int>(width), static_cast<int>(height));
    } else if (format == PictureFormat::Svg) {
        surface = cairo_svg_surface_create_for_stream(append, &file, width, height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    } else if (format == PictureFormat::Pdf) {
        surface = cairo_pdf_surface_create_for_stream(append, &file, width, height);
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title.c_str());
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "1970-01-01T00:00:00Z");
    } else {
        surface = cairo_ps_surface_create_for_stream(append, &file, width, height);
        cairo_ps_surface_set_eps(surface, format == PictureFormat::Eps ? 1 : 0);
        std::ranges::replace_if(
            title, [](char c) { return c < ' ' || c > '~'; }, '?');  // the file declares itself 7-bit
        cairo_ps_surface_dsc_comment(surface, ("%%Title: " + title.substr(0, 200)).c_str());
    }
    return {surface, cairo_surface_destroy};
}

/// Cairo's own writer packs so hard that it takes longer than all the rest of a chart.
std::string encode_png(cairo_surface_t* surface) {
    cairo_surface_flush(surface);
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(cairo_image_surface_get_width(surface)),
                    .height = static_cast<png_uint_32>(cairo_image_surface_get_height(surface)),
                    .format = std::endian::native == std::endian::little ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB,
                    .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (png_image_write_to_memory(&image, bytes.get(), &size, 0, cairo_image_surface_get_data(surface),
                                  cairo_image_surface_get_stride(surface), nullptr) == 0) {
        throw Error("the picture cannot be encoded: {}", std::string_view(image.message));
    }
    return {bytes.get(), size};
}

/// Takes out what Cairo writes differently each time: the clock, and a count of the surfaces made so far.
void make_repeatable(std::string& file, PictureFormat format) {
    const auto erase = [&](std::string_view from, char through) {
        if (const std::size_t start = file.find(from); start != std::string::npos) {
            file.erase(start, file.find(through, start + from.size()) + 1 - start);
        }
    };
    if (format == PictureFormat::Ps || format == PictureFormat::Eps) erase("%%CreationDate:", '\n');
    if (format == PictureFormat::Svg) erase(" id=\"surface", '"');
}

class Brush {
public:
    Brush(cairo_t* cairo, const Typesetter& typesetter) : cairo_(cairo), typesetter_(typesetter) {}

    void operator()(const Area& area) const {
        clip_to(area.clip);
        trace(area.polygon);
        use(area.fill.colour);
        if (area.fill.hatch == Hatch::None) {
            cairo_fill(cairo_);
        } else {
            cairo_fill_preserve(cairo_);
            hatch(area.fill);
        }
    }

    void operator()(const Line& line) const {
        constexpr std::array dashes{4.0, 3.0};
        clip_to(line.clip);
        trace(line.points);
        use(line.colour);
        cairo_set_line_width(cairo_, line.width);
        cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_BEVEL);
        if (line.dashed) cairo_set_dash(cairo_, dashes.data(), dashes.size(), 0);
        cairo_stroke(cairo_);
    }

    void operator()(const Dot& dot) const {
        for (const auto& [radius, colour] :
             {std::pair(dot.radius + 1, ink::paper), std::pair(dot.radius, dot.colour)}) {
            cairo_arc(cairo_, dot.centre.x, dot.centre.y, radius, 0, 2 * std::numbers::pi);
            use(colour);
            cairo_fill(cairo_);
        }
    }

    void operator()(const Label& label) const {
        use(label.colour);
        typesetter_.draw(cairo_, label);
    }

    void use(Colour colour) const {
        const auto [red, green, blue] = channels_of(colour);
        cairo_set_source_rgb(cairo_, red, green, blue);
    }

private:
    void trace(const std::vector<Point>& points) const {
        for (const auto [x, y] : points) cairo_line_to(cairo_, x, y);
    }

    void clip_to(const std::optional<Box>& box) const {
        if (!box) return;
        cairo_rectangle(cairo_, box->left, box->top, box->width(), box->height());
        cairo_clip(cairo_);
    }

    /// Rules lines across the current path.
    void hatch(const Fill& fill) const {
        constexpr double spacing = 5;
        Box box;
        cairo_path_extents(cairo_, &box.left, &box.top, &box.right, &box.bottom);
        cairo_clip(cairo_);
        const double rise = box.height();
        for (int i = 0; i * spacing < box.width() + rise; ++i) {
            const double x = box.left + i * spacing;
            for (const Hatch direction : {Hatch::Rising, Hatch::Falling}) {
                if (fill.hatch != direction && fill.hatch != Hatch::Crossed) continue;
                cairo_move_to(cairo_, x - rise, direction == Hatch::Rising ? box.bottom : box.top);
                cairo_line_to(cairo_, x, direction == Hatch::Rising ? box.top : box.bottom);
            }
        }
        use(ink_on(fill.colour));
        cairo_set_line_width(cairo_, 0.5);
        cairo_stroke(cairo_);
    }

    cairo_t* cairo_;
    const Typesetter& typesetter_;
};

void paint_sheet(cairo_surface_t* surface, const Scene& scene, const Sheet& sheet, const Typesetter& typesetter) {
    const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo(cairo_create(surface), cairo_destroy);
    const Brush brush(cairo.get(), typesetter);
    brush.use(ink::paper);
    cairo_paint(cairo.get());
    cairo_translate(cairo.get(), sheet.origin.x, sheet.origin.y);
    if (sheet.turned) cairo_rotate(cairo.get(), std::numbers::pi / 2);
    cairo_scale(cairo.get(), sheet.scale, sheet.scale);
    for (const auto& shape : scene.shapes) {
        cairo_save(cairo.get());
        std::visit(brush, shape);
        cairo_restore(cairo.get());
    }
    cairo_show_page(cairo.get());
    check(cairo_status(cairo.get()));
}

}  // namespace

std::optional<PictureFormat> picture_format_of(std::string extension) {
    const auto& extensions = picture_extensions;
    for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    const auto* const found = std::ranges::find(extensions, extension);
    return found == extensions.end() ? std::nullopt
                                     : std::optional(static_cast<PictureFormat>(found - extensions.begin()));
}

Sheet Sheet::around(const Scene& scene, double scale) {
    return {.width = std::round(scene.width * scale), .height = std::round(scene.height * scale), .scale = scale};
}

std::string paint(const Picture& picture, PictureFormat format, const Typesetter& typesetter) {
    std::string file;
    const Surface surface = open_surface(picture, format, file);
    check(cairo_surface_status(surface.get()));
    for (const Scene& scene : picture.scenes) paint_sheet(surface.get(), scene, picture.sheet, typesetter);
    if (format == PictureFormat::Png) file = encode_png(surface.get());
    cairo_surface_finish(surface.get());
    check(cairo_surface_status(surface.get()));
    make_repeatable(file, format);
    return file;
}

}  // namespace heapscope
