#include "hp2ps/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/shortage.h"
#include "parsers/error.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

// hp2ps's frame is 648 by 432 points on US Letter paper. Ours is laid out larger and scaled into it.
constexpr Size page_size{864, 576};
constexpr double page_points = 648;

Palette palette_for(const Hp2psArguments& arguments) { return arguments.colour ? Palette::Colour : Palette::Grey; }

/// A grey level, or for a colour 0.RRGGBB with each pair in tenths.
double shade_of(const Fill& fill, bool colour) {
    const auto [red, green, blue] = channels_of(fill.colour);
    if (!colour) return std::round(100 * red) / 100;
    return std::round(10 * red) / 1e2 + std::round(10 * green) / 1e4 + std::round(10 * blue) / 1e6;
}

std::optional<Fill> fill_of(double shade, const Hp2psArguments& arguments) {
    for (const Fill& fill : fills_of(palette_for(arguments))) {
        if (std::abs(shade_of(fill, arguments.colour) - shade) < 1e-7) return fill;
    }
    const long long digits = std::llround(std::min(shade, 1.0) * 1e6);
    const bool two_decimals = digits % 10'000 == 0;
    // A shade of the other kind, or a colour that hp2ps cut to two decimals, says nothing that we can use.
    if (two_decimals == arguments.colour) return std::nullopt;
    if (two_decimals) return Fill{colour_of({shade, shade, shade})};
    // NOLINTNEXTLINE(bugprone-integer-division)
    const auto channel = [digits](long long place) { return static_cast<double>(digits / place % 100) / 10; };
    return Fill{colour_of({channel(10'000), channel(100), channel(1)})};
}

Sheet sheet_for(const Hp2psArguments& arguments) {
    if (const auto width = arguments.eps_width)
        return {.width = std::round(*width), .height = std::round(*width * 2 / 3), .scale = *width / page_size.width};
    const double scale = page_points / page_size.width;
    if (arguments.upright) return {.width = 792, .height = 612, .origin = {72, 72}, .scale = scale};
    return {.width = 612, .height = 792, .origin = {504, 36}, .scale = scale, .turned = true};
}

std::vector<Scene> key_pages(const HeapChart& chart, const MeasureText& measure) {
    constexpr std::ptrdiff_t entries_per_page = 20;
    const std::vector<LegendEntry> entries = legend_of(chart);
    std::vector<Scene> pages;
    for (auto first = entries.begin(); first != entries.end();) {
        const auto last = first + std::min(entries_per_page, entries.end() - first);
        Canvas canvas(page_size, chart.heading, measure);
        canvas.add_key({first, last}, "largest size");
        pages.push_back(std::move(canvas.scene));
        first = last;
    }
    return pages;
}

std::vector<Fill> hp2ps_fills(const Hp2psPlan& plan, const Hp2psArguments& arguments,
                              const std::optional<AuxFile>& previous) {
    std::vector<FillRequest> requests = fill_requests(plan.layers.layers, palette_for(arguments));
    for (std::size_t i = 0; previous && i < requests.size(); ++i) {
        const auto shade = previous->shades.find(plan.layers.layers[i].band.name.label());
        if (!requests[i].fixed && shade != previous->shades.end())
            requests[i].fixed = fill_of(shade->second, arguments);
    }
    return assign_fills(requests, palette_for(arguments));
}

std::string write_aux_file(const Hp2psPlan& plan, const std::vector<Fill>& fills, const Hp2psArguments& arguments) {
    const auto& layers = plan.layers.layers;
    std::string file = fmt::format("X_RANGE {:.2f}\nY_RANGE {:.2f}\n", plan.x_range, plan.y_range);
    for (std::size_t i = 0; i < layers.size(); ++i)
        file += fmt::format("ORDER {} {}\n", layers[i].band.name.label(), i + 1);
    for (std::size_t i = 0; i < layers.size(); ++i) {
        file += fmt::format("SHADE {} {:.{}f}\n", layers[i].band.name.label(), shade_of(fills[i], arguments.colour),
                            arguments.colour ? 6 : 2);
    }
    return file;
}

Picture lay_out_hp2ps(HeapChart chart, Hp2psPlan plan, const Run& run, const Hp2psArguments& arguments,
                      const MeasureText& measure) {
    const std::string area = format_count(plan.byte_seconds) + " bytes x seconds";
    chart.heading.aside = area;
    if (!arguments.big_title && (arguments.small_title || run.whole_command.size() <= 35)) {
        chart.heading.aside += run.date.empty() ? "" : "  ·  " + run.date;
        chart.heading.title = run.whole_command;
        chart.heading.subtitle.clear();
    }
    chart.layers = std::move(plan.layers);
    chart.time_range = {plan.x_start, plan.x_start + plan.x_range};
    chart.value_range = {0, plan.y_range * headroom};
    if (!arguments.marks) chart.markers.clear();

    // An EPS file is one page, so its key stays beside the plot.
    const bool key_apart = arguments.key_pages && !arguments.eps_width;
    chart.show_legend = !key_apart && (arguments.most_bands != 0 || arguments.key_pages);
    Picture picture{.title = fmt::format("{}, {}", area, run.whole_command), .sheet = sheet_for(arguments)};
    if (key_apart) picture.scenes = key_pages(chart, measure);
    picture.scenes.push_back(lay_out(chart, page_size, measure));
    return picture;
}

}  // namespace

void require_samples(const Profile& profile) {
    if (!profile.heap) throw Error("{}: this holds no heap profile", profile.file);
    if (profile.has_censuses()) return;
    if (profile.diagnostics.condition == Condition::Damaged) throw Error("{}", profile.diagnostics.warnings.front());
    if (!profile.heap->opened) throw Error("{}: it contains no samples", profile.file);
}

Hp2psOutput chart_as_hp2ps(Profile profile, const Hp2psArguments& arguments, const std::optional<AuxFile>& previous,
                           const MeasureText& measure) {
    profile.run.command = profile.run.whole_command;  // hp2ps's title, which scripts may look for
    HeapChart chart{.heading = Heading::of(profile, heap_subject(profile.heap->breakdown)),
                    .markers = profile.markers,
                    .shortage = census_shortage(profile)};
    Hp2psPlan plan = plan_hp2ps(std::move(*profile.heap), arguments, previous);
    chart.fills = hp2ps_fills(plan, arguments, previous);
    std::string aux = write_aux_file(plan, chart.fills, arguments);
    return {lay_out_hp2ps(std::move(chart), std::move(plan), profile.run, arguments, measure), std::move(aux)};
}

}  // namespace heapscope
