#include "render/describe/diff.h"

#include "analysis/tree/summary.h"
#include "cli/commands/commands.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/picture.h"
#include "cli/options/stacks.h"
#include "parsers/error.h"
#include "parsers/file_names.h"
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

    [[nodiscard]] Heading heading(const Diff& diff, const Document& document, const std::string& subject) const {
        return picture.heading({.run = {.program = diff.now->run.program, .command = plain_text(document.verdict)},
                                .diagnostics = document.diagnostics},
                               subject);
    }

    void draw(const Baseline& old_run, const Baseline& new_run, const Diff& diff, const Document& document) {
        const auto both = [&](auto has) {
            return old_run.analysis && new_run.analysis && has(*old_run.analysis) && has(*new_run.analysis);
        };
        const bool heaps = both([](const Analysis& run) { return run.live_heap() != nullptr; });
        const bool trees = both([](const Analysis& run) { return run.profile().tree.has_value(); });
        if (trees && (metric || !heaps || !diff.now->heap)) {
            const CallTree& before = old_run.analysis->stacks();
            const CallTree& now = new_run.analysis->stacks();
            const Metric cost =
                metric.value_or(before.has_allocation && now.has_allocation ? Metric::Allocation : Metric::Time);
            for (const CallTree* tree : {&before, &now}) require_metric(*tree, cost);
            FlameGraph graph = flame_of(diff_trees(before, now, *diff.before->costs, cost, flame_pruning(picture.size)),
                                        cost, picture.palette);
            graph.heading = heading(diff, document, fmt::format("change in {} by stack", metric_words(cost)));
            graph.heading.notes.emplace_back("Each stack is as wide as its cost in the run where that is larger.");
            picture.draw(graph);
        } else if (heaps && !metric) {
            HeapPair pair =
                heap_pair_of(*old_run.analysis, *new_run.analysis, diff.alignment, top.value_or(12), picture.palette);
            pair.heading =
                heading(diff, document, heap_subject(new_run.analysis->live_heap()->breakdown) + ", old and new");
            picture.draw(pair);
        } else {
            throw Error("-o: a picture needs {} of both runs; stored baselines and totals do not hold that",
                        metric ? "the time profiles" : "the heap or time profiles");
        }
    }

    void run() {
        const auto runs =
            input.files.size() == 2 ? PathsByRun{{input.files[0]}, {input.files[1]}} : group_by_stem(input.files);
        if (runs.size() != 2)
            throw Error(
                "diff takes two runs, OLD and NEW; a run with several files needs one stem, as in old.hp old.prof "
                "new.hp new.prof");
        const bool drawing = picture.prepare_beside_text(input.files);
        Baseline before = input.load_baseline(runs[0]);
        if (!drawing) before.analysis.reset();
        const Baseline now = input.load_baseline(runs[1]);
        const Diff diff = diff_runs(before, now, top.value_or(15), metric);
        if (diff.totals.empty())
            throw Error(
                "{} and {} measure nothing in common; compare two heap profiles with censuses, two reports or two sets "
                "of statistics",
                diff.before->file, diff.now->file);

        const Document document = describe_diff(diff);
        if (drawing) draw(before, now, diff, document);
        output.print(document);
    }
};

}  // namespace

void define_diff(CLI::App& command) {
    const auto diff = std::make_shared<DiffCommand>();
    command
        .add_option("runs", diff->input.files,
                    "OLD, then NEW. The files of one run share a stem: old.hp old.prof new.hp new.prof")
        ->type_name("FILE")
        ->required();
    diff->output.add_to(command);
    add_top(command, diff->top, "How many bands and cost centres to list (default: 15)");
    add_metric(command, "--metric", diff->metric, "The cost to lead with, and to draw (default: alloc)");
    diff->input.add_selection(command);
    diff->picture.add_to(command,
                         "Also draw both heaps, or a differential flame graph, as .svg, .png, .pdf, .ps or .eps");
    command.footer("Example:\n  heapscope diff old.hp new.hp -o change.svg");
    command.callback([diff] { diff->run(); });
}

}  // namespace heapscope
