#include "render/describe/leaks.h"

#include "cli/commands/commands.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/picture.h"
#include "parsers/error.h"
#include "render/chart/leak_chart.h"

namespace heapscope {
namespace {

struct LeaksCommand {
    InputOptions input;
    DocumentOptions output;
    PictureOptions picture;
    std::optional<std::size_t> top;

    void run() {
        const bool drawing = picture.prepare_beside_text(input.files);
        Profile profile = input.load();
        const std::optional<Heap> heap = take_heap_or_live_bytes(profile);
        const LeakReport report = heap ? find_leaks(*heap) : LeakReport{};
        if (drawing) {
            if (!heap)
                throw Error(
                    "{}: this holds no sizes over time, so there is nothing to draw; +RTS -hT takes a heap profile",
                    profile.file);
            const LeakChart chart{picture.heading(profile, "leaks"), *heap, report, picture.palette};
            picture.draw(chart.heading,
                         [&](const MeasureText& measure) { return lay_out(chart, picture.size, measure); });
        }
        output.print(describe_leaks(profile, heap, report, top.value_or(10)));
    }
};

}  // namespace

void add_leaks(CLI::App& app) {
    const auto leaks = std::make_shared<LeaksCommand>();
    CLI::App& command = *app.add_subcommand("leaks", "Find the bands that keep growing");
    leaks->input.add_files(command);
    leaks->output.add_to(command);
    add_top(command, leaks->top, "How many findings to list (default: 10)");
    leaks->input.add_selection(command);
    leaks->picture.add_to(command, "Also draw the suspects and their trend, as .svg, .png, .pdf, .ps or .eps");
    command.footer("Example:\n  heapscope leaks app.hp -o leaks.svg");
    command.callback([leaks] { leaks->run(); });
}

}  // namespace heapscope
