#include "render/describe/diff.h"

#include "analysis/compare/align.h"
#include "analysis/tree/summary.h"
#include "cli/commands/commands.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/picture.h"
#include "cli/options/stacks.h"
#include "parsers/error.h"
#include "render/chart/diff_chart.h"
#include "render/document/rich_text.h"
#include "render/text/cost_words.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

struct DiffCommand {
    InputOptions input;
    DocumentOptions output;
    PictureOptions picture;
    std::optional<std::size_t> top;
    std::optional<Metric> metric;

    void draw(ComparedRun before, ComparedRun now, const Document& document) {
        const auto heading = [&](const std::string& subject) {
            return picture.heading({.run = {.program = now.digest.run.program, .command = plain_text(document.verdict)},
                                    .diagnostics = document.diagnostics},
                                   subject);
        };
        const bool heaps = before.heap && now.heap;
        if (before.tree && now.tree && (metric || !heaps || !now.digest.heap)) {
            const Metric cost = metric.value_or(
                before.tree->has_allocation && now.tree->has_allocation ? Metric::Allocation : Metric::Time);
            for (const ComparedRun* run : {&before, &now}) require_metric(*run->tree, cost);
            FlameGraph graph =
                flame_of(diff_trees(*before.tree, *now.tree, cost, flame_pruning(picture.size)), cost, picture.palette);
            graph.heading = heading(fmt::format("change in {} by stack", metric_words(cost)));
            graph.heading.notes.emplace_back("Each stack is as wide as its cost in the run where that is larger.");
            picture.draw(graph.heading,
                         [&](const MeasureText& measure) { return lay_out(graph, picture.size, measure); });
            return;
        }
        if (!heaps || metric)
            throw Error("-o: a picture needs {} of both runs; stored baselines and totals do not hold that",
                        metric ? "the time profiles" : "the heap or time profiles");
        const Heading title = heading(heap_subject(now.heap->breakdown) + ", old and new");
        HeapPair pair = heap_pair_of(std::move(before), std::move(now), top.value_or(12), picture.palette);
        pair.heading = title;
        picture.draw(title, [&](const MeasureText& measure) { return lay_out(pair, picture.size, measure); });
    }

    void run() {
        const auto runs =
            input.files.size() == 2 ? Runs{{input.files[0]}, {input.files[1]}} : group_by_stem(input.files);
        if (runs.size() != 2)
            throw Error(
                "diff takes two runs, OLD and NEW; a run with several files needs one stem, as in old.hp old.prof "
                "new.hp new.prof");
        const bool drawing = picture.prepare_beside_text(input.files);
        ComparedRun before = input.load_to_compare(runs[0], drawing);
        ComparedRun now = input.load_to_compare(runs[1], drawing);
        const std::vector<std::string> differences = align_runs(now, {&before, 1});

        Document document =
            describe_diff(before.digest, now.digest, diff_runs(before.digest, now.digest), top.value_or(15));
        for (const Diagnostics& diagnostics :
             {before.diagnostics, now.diagnostics, Diagnostics{.warnings = differences}})
            document.diagnostics.append(diagnostics);
        if (drawing) draw(std::move(before), std::move(now), document);
        output.print(document);
    }
};

}  // namespace

void add_diff(CLI::App& app) {
    const auto diff = std::make_shared<DiffCommand>();
    CLI::App& command = *app.add_subcommand("diff", "Show what changed between two runs");
    command
        .add_option("runs", diff->input.files,
                    "OLD, then NEW. The files of one run share a stem: old.hp old.prof new.hp new.prof")
        ->type_name("FILE")
        ->required();
    diff->output.add_to(command);
    add_top(command, diff->top, "How many bands and cost centres to list (default: 15)");
    add_metric(command, "--metric", diff->metric, "The cost that the flame graph compares (default: alloc)");
    diff->input.add_selection(command);
    diff->picture.add_to(command,
                         "Also draw both heaps, or a differential flame graph, as .svg, .png, .pdf, .ps or .eps");
    command.footer("Example:\n  heapscope diff old.hp new.hp -o change.svg");
    command.callback([diff] { diff->run(); });
}

}  // namespace heapscope
