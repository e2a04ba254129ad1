#include "render/describe/leaks.h"

#include "cli/commands/commands.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/picture.h"
#include "cli/options/policy.h"
#include "cli/options/sources.h"
#include "parsers/error.h"
#include "render/chart/leak_chart.h"

namespace heapscope {
namespace {

struct LeaksCommand {
    InputOptions input;
    DocumentOptions output;
    PolicyOptions rules;
    PictureOptions picture;
    std::vector<std::string> source_roots;
    std::optional<std::size_t> top;

    void run() {
        const bool drawing = picture.prepare_beside_text(input.files);
        const Policy policy = rules.load();
        Sources sources(source_roots);
        const Analysis run = input.load();
        const Comparison comparison = compare(run, {}, policy);
        if (drawing && run.live_heap() == nullptr)
            throw Error(
                "{}: this holds no sizes over time, so there is nothing to draw; +RTS -hT takes a heap profile, in a "
                "build with -rtsopts",
                run.profile().file);
        if (drawing)
            picture.draw(LeakChart{picture.heading(run.profile(), "leaks"), run, comparison.leaks, picture.palette});
        output.print(describe_leaks(run, comparison, top.value_or(10), sources.lookup()));
    }
};

}  // namespace

void define_leaks(CLI::App& command) {
    const auto leaks = std::make_shared<LeaksCommand>();
    leaks->input.add_files(command);
    leaks->output.add_to(command);
    add_top(command, leaks->top, "How many findings to list (default: 10)");
    add_source_roots(command, leaks->source_roots);
    leaks->rules.add_leak_rules(command);
    leaks->input.add_selection(command);
    leaks->picture.add_to(command, "Also draw the suspects and their trend, as .svg, .png, .pdf, .ps or .eps");
    command.footer("Example:\n  heapscope leaks app.hp -o leaks.svg");
    command.callback([leaks] { leaks->run(); });
}

}  // namespace heapscope
