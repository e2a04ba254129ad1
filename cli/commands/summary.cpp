#include "cli/commands/commands.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "render/describe/heap.h"
#include "render/describe/run.h"

namespace heapscope {
namespace {

struct SummaryCommand {
    InputOptions input;
    DocumentOptions output;
    std::optional<std::size_t> top;
    double pareto = 0.8;

    void run() const {
        Profile profile = input.load();
        Document document = start_document(profile, "summary");
        if (profile.heap)
            document.sections.push_back(describe_heap(summarise_heap(std::move(*profile.heap), top, pareto)));
        output.print(document);
    }
};

}  // namespace

void add_summary(CLI::App& app) {
    const auto summary = std::make_shared<SummaryCommand>();
    CLI::App& command = *app.add_subcommand("summary", "Print totals and the largest bands");
    summary->input.add_files(command);
    summary->output.add_to(command);
    add_top(command, summary->top, "How many rows a table has (default: the Pareto set, from 10 to 25)");
    add_percent(command, "--pareto", summary->pareto, "The share that the Pareto set makes up (default: 80)");
    summary->input.add_selection(command);
    command.footer("Example:\n  heapscope summary app.hp --format markdown");
    command.callback([summary] { summary->run(); });
}

}  // namespace heapscope
