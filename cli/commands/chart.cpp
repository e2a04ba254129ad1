#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/options/choice.h"
#include "cli/options/input.h"
#include "cli/options/picture.h"
#include "parsers/error.h"
#include "parsers/quantity.h"
#include "render/chart/heap_chart.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

struct ChartCommand {
    InputOptions input;
    PictureOptions picture;
    std::optional<std::size_t> top;
    LayerOrder order = LayerOrder::Steady;
    ChartStyle style = ChartStyle::Stacked;
    std::string y_range;
    bool hide_rest = false;

    [[nodiscard]] std::optional<Range> value_range() const {
        if (y_range.empty()) return std::nullopt;
        const auto parse = [&](const std::string& text) -> std::optional<double> {
            if (style != ChartStyle::Percent) return parse_bytes(text);
            const auto share = parse_share(text.ends_with('%') ? text : text + "%");
            return share ? std::optional(100 * *share) : std::nullopt;
        };
        const std::size_t dots = y_range.find("..");
        const auto low = dots == std::string::npos ? 0 : parse(y_range.substr(0, dots));
        const auto high = parse(dots == std::string::npos ? y_range : y_range.substr(dots + 2));
        if (!low || !high || *low >= *high)
            throw Error("--y-range {}: expected a top or a rising range, such as {}", y_range,
                        style == ChartStyle::Percent ? "50% or 20%..80%" : "200MiB or 50MiB..200MiB");
        return Range{*low, *high};
    }

    void run() {
        HeapChart chart{.style = style, .show_rest = !hide_rest, .value_range = value_range()};
        picture.prepare(input.files);
        Profile profile = input.load();
        print_warnings(profile.diagnostics);

        chart.heading = picture.heading(profile, heap_subject(profile.heap->breakdown));
        chart.shortage = census_shortage(*profile.heap);
        chart.layers = choose_layers(std::move(*profile.heap), top, order);
        chart.fills = assign_fills(claims_of(chart.layers.layers, picture.palette), picture.palette);
        chart.markers = std::move(profile.markers);
        picture.draw(chart.heading, [&](const MeasureText& measure) { return lay_out(chart, picture.size, measure); });
    }
};

}  // namespace

void add_chart(CLI::App& app) {
    const auto chart = std::make_shared<ChartCommand>();
    CLI::App& command = *app.add_subcommand("chart", "Draw the heap over time");
    chart->input.add_files(command);
    add_top(command, chart->top, "How many bands to draw (default: up to 15)");
    add_choice<LayerOrder>(command, "--sort", chart->order,
                           {{"steady", LayerOrder::Steady},
                            {"size", LayerOrder::Size},
                            {"peak", LayerOrder::Peak},
                            {"name", LayerOrder::Name}},
                           "Which bands lie lowest (default: steady)");
    add_choice<ChartStyle>(
        command, "--style", chart->style,
        {{"stacked", ChartStyle::Stacked}, {"percent", ChartStyle::Percent}, {"line", ChartStyle::Lines}},
        "Stacked sizes (default), stacked shares, or unstacked lines");
    command.add_option("--y-range", chart->y_range, "Fix the y axis: 200MiB, or 50MiB..200MiB")
        ->type_name("[LOW..]HIGH");
    command.add_flag("--hide-rest", chart->hide_rest, "Note the remainder under the plot instead of drawing it");
    chart->input.add_selection(command);
    chart->picture.add_to(command, "An .svg, .png, .pdf, .ps or .eps file, or - (default: <stem>.svg here)");
    command.footer("Example:\n  heapscope chart app.hp --top 8 -o heap.pdf");
    command.callback([chart] { chart->run(); });
}

}  // namespace heapscope
