#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/options/choice.h"
#include "cli/options/input.h"
#include "cli/options/picture.h"
#include "cli/options/stacks.h"
#include "parsers/error.h"
#include "parsers/quantity.h"
#include "render/chart/memory.h"
#include "render/chart/pareto_chart.h"
#include "render/chart/run_chart.h"
#include "render/text/cost_words.h"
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
    bool overlay = false;
    bool memory = false;
    std::optional<Metric> metric;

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

    void draw_heap(const Analysis& run, HeapChart chart) {
        const Profile& profile = run.profile();
        chart.heading =
            picture.heading(profile, has_bands_to_draw(profile) ? heap_subject(profile.heap->breakdown) : "memory");
        picture.draw(with_run(std::move(chart), run, {top, order, picture.palette, overlay}));
    }

    void draw_memory(const Analysis& run, HeapChart chart) {
        if (run.memory().over_time.size() < 2)
            throw Error(
                "{}: this does not have the memory in use over time; +RTS -l records it, and so does heapscope record",
                run.profile().file);
        chart.heading = picture.heading(run.profile(), "memory held");
        chart.markers = run.profile().markers;
        picture.draw(with_memory_account(std::move(chart), run.memory(), picture.palette));
    }

    void draw_pareto(const Analysis& run) {
        const CallTree& tree = *run.profile().tree;
        if (metric) require_metric(tree, *metric);
        ParetoChart chart{picture.heading(run.profile(), "hotspots"), tree,
                          summarise_tree(tree, {.metric = metric, .top = top}, run.selection().filter).rankings,
                          centre_noun(input.selection.by), picture.palette};
        if (std::string note = overhead_note(run.overheads(), metric.value_or(Metric::Time), tree); !note.empty())
            chart.heading.notes.push_back(std::move(note));
        picture.draw(chart);
    }

    void run() {
        const HeapChart chart{.style = style, .show_rest = !hide_rest, .value_range = value_range()};
        picture.prepare(input.files);
        const Analysis run = input.load();
        const Profile& profile = run.profile();
        print_warnings(profile.diagnostics);
        if (metric) require_tree(profile);
        const bool has_memory =
            profile.heap ||
            (profile.runtime && !(profile.runtime->heap_size.empty() && profile.runtime->live_bound.empty()));
        if (memory || (!profile.has_censuses() && !metric && !overlay && run.memory().over_time.size() > 1)) {
            draw_memory(run, chart);
        } else if (profile.tree && (metric || !has_memory)) {
            draw_pareto(run);
        } else {
            draw_heap(run, chart);
        }
    }
};

}  // namespace

void define_chart(CLI::App& command) {
    const auto chart = std::make_shared<ChartCommand>();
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
    command.add_flag("--overlay", chart->overlay, "Lay an eventlog's memory in use and live data over the bands");
    command.add_flag("--memory", chart->memory, "Draw all memory that is held, by part; the default without censuses");
    add_metric(command, "--metric", chart->metric, "Draw the Pareto chart of this cost");
    chart->input.add_selection(command);
    chart->picture.add_to(command, "An .svg, .png, .pdf, .ps or .eps file, or - (default: <stem>.svg here)");
    command.footer("Example:\n  heapscope chart app.hp --top 8 -o heap.pdf");
    command.callback([chart] { chart->run(); });
}

}  // namespace heapscope
