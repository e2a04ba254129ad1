#include "render/chart/typesetter.h"

#include <pango/pangocairo.h>

#include "parsers/error.h"

namespace heapscope {
namespace {

constexpr std::array font_sizes{12.0, 18.0};

double size_of(Font font) { return font_sizes.at(static_cast<std::size_t>(font)); }

/// Without hinting, text takes the same room on every surface and at every scale.
void make_scale_free(PangoContext* context) {
    cairo_font_options_t* const options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);
}

}  // namespace

void Typesetter::Release::operator()(void* object) const { g_object_unref(object); }

Typesetter::Typesetter() {
    const std::unique_ptr<PangoFontMap, Release> fonts(pango_cairo_font_map_new());
    const std::unique_ptr<PangoContext, Release> context(pango_font_map_create_context(fonts.get()));
    make_scale_free(context.get());
    pango_context_set_language(context.get(),
                               pango_language_from_string("en"));  // or the locale would choose the fonts

    for (const Font font : {Font::Body, Font::Title}) {
        const std::unique_ptr<PangoFontDescription, decltype(&pango_font_description_free)> description(
            pango_font_description_from_string("Liberation Sans,Arial,sans-serif"), pango_font_description_free);
        pango_font_description_set_absolute_size(description.get(), size_of(font) * PANGO_SCALE);
        if (font == Font::Title) pango_font_description_set_weight(description.get(), PANGO_WEIGHT_BOLD);
        if (!std::unique_ptr<PangoFont, Release>(pango_context_load_font(context.get(), description.get()))) {
            throw Error(
                "no fonts are installed, so a chart would have no text; install one, such as Debian's "
                "fonts-liberation");
        }
        PangoLayout* const layout = pango_layout_new(context.get());
        layouts_.at(static_cast<std::size_t>(font)).reset(layout);
        pango_layout_set_font_description(layout, description.get());
        pango_layout_set_auto_dir(layout, FALSE);

        PangoAttrList* const attributes = pango_attr_list_new();
        pango_attr_list_insert(attributes,
                               pango_attr_font_features_new("liga=0"));  // so that a search of a PDF finds "fi"
        pango_layout_set_attributes(layout, attributes);
        pango_attr_list_unref(attributes);
        std::ignore = width("Load", font);
    }
}

PangoLayout* Typesetter::set(std::string_view text, Font font) const {
    PangoLayout* const layout = layouts_.at(static_cast<std::size_t>(font)).get();
    pango_layout_set_text(layout, text.empty() ? "" : text.data(), static_cast<int>(text.size()));
    return layout;
}

double Typesetter::width(std::string_view text, Font font) const {
    int units = 0;
    pango_layout_get_size(set(text, font), &units, nullptr);
    return pango_units_to_double(units);
}

void Typesetter::draw(cairo_t* cairo, const Label& label) const {
    const double text_width = width(label.text, label.font);
    double shift = 0;
    if (label.align != Align::Left) shift = label.align == Align::Centre ? text_width / 2 : text_width;
    constexpr double middle_to_baseline = 0.35;
    cairo_move_to(cairo, label.at.x - shift, label.at.y + middle_to_baseline * size_of(label.font));
    pango_cairo_show_layout_line(
        cairo, pango_layout_get_line_readonly(layouts_.at(static_cast<std::size_t>(label.font)).get(), 0));
    cairo_new_path(cairo);
}

}  // namespace heapscope
