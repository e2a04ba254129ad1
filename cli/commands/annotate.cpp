#include "render/describe/annotate.h"
#include "cli/commands/commands.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/sources.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

struct AnnotateCommand {
    InputOptions input;
    DocumentOptions output;
    std::vector<std::string> source_roots;
    std::optional<std::size_t> top;
    std::optional<LineMetric> metric;

    void run() const {
        Sources sources(source_roots);
        const Analysis run = input.load();
        const SourceLines found = source_lines_of(run, metric);
        if (metric && found.totals[*metric] == 0) throw Error("--sort: this run does not measure that");
        Document document = describe_source_lines(run, found, top.value_or(10), sources.lookup());
        for (const std::string& file : sources.ambiguous())
            document.diagnostics.note(fmt::format(
                "several files are named {}, so it is not quoted; give --source-root the folder of its package", file));
        output.print(document);
    }
};

}  // namespace

void define_annotate(CLI::App& command) {
    const auto annotate = std::make_shared<AnnotateCommand>();
    annotate->input.add_files(command);
    annotate->output.add_to(command);
    add_top(command, annotate->top, "How many lines to list (default: 10)");
    using enum LineMetric;
    add_choice(
        command, "--sort,--metric", annotate->metric,
        Choices<LineMetric>{{"time", Time}, {"alloc", Allocation}, {"live", Live}, {"growth", Growth}, {"keeps", Kept}},
        "Rank by this alone (default: each line's largest share)");
    add_source_roots(command, annotate->source_roots);
    annotate->input.add_selection(command);
    command.footer("Example:\n  heapscope annotate app.prof app.hp --source-root ~/app");
    command.callback([annotate] { annotate->run(); });
}

}  // namespace heapscope
