#include "render/describe/summary.h"
#include "cli/commands/commands.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/stacks.h"

namespace heapscope {

void define_summary(CLI::App& command) {
    struct Options {
        InputOptions input;
        DocumentOptions output;
        SummaryRequest request;
    };
    const auto options = std::make_shared<Options>();
    auto& [input, output, request] = *options;
    input.add_files(command);
    output.add_to(command);
    add_top(command, request.query.top, "How many rows a table has (default: the Pareto set, from 10 to 25)");
    add_percent(command, "--pareto", request.query.pareto_target,
                "The share that the Pareto set makes up (default: 80)");

    command.add_flag("--phases", request.phases, "Break the run into the phases between its markers");

    const std::string group = "Time and allocation";
    add_metric(command, "--sort,--metric", request.query.metric, "Rank by this cost alone")->group(group);
    command.add_option("--calls", request.calls, "The callers and callees of one cost centre")
        ->type_name("NAME")
        ->group(group);
    add_choice<Direction>(command, "--tree", request.tree,
                          {{"top-down", Direction::TopDown}, {"bottom-up", Direction::BottomUp}},
                          "The stacks as a tree")
        ->group(group);
    add_percent(command, "--prune", request.least_share, "Sum the tree's branches under this share (default: 1)")
        ->group(group);
    input.add_selection(command);
    command.footer("Example:\n  heapscope summary app.hp app.prof --format markdown");
    command.callback([options] { options->output.print(describe_summary(options->input.load(), options->request)); });
}

}  // namespace heapscope
