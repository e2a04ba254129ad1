#include "render/export/export.h"

#include "analysis/heap/stacks.h"
#include "analysis/tree/summary.h"
#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/output_paths.h"
#include "cli/options/choice.h"
#include "cli/options/input.h"
#include "cli/options/stacks.h"
#include "parsers/error.h"
#include "render/holder_tree.h"

namespace heapscope {
namespace {

struct ExportCommand {
    enum class To : std::uint8_t { Pprof, Speedscope, Folded, Csv, Hp };

    InputOptions input;
    StackOptions stacks;
    To to = To::Csv;
    std::string output = "-";

    void write_stacks(const StackExport& exported, const Sink& sink) const {
        if (to == To::Csv) write_tree_csv(exported.tree, sink);
        if (to == To::Pprof) write_pprof(exported, sink);
        if (to == To::Speedscope) write_speedscope(exported, sink);
        if (to == To::Folded) write_folded(exported, sink);
    }

    void write_heap(const Profile& profile, const Sink& sink) const {
        const Heap& heap = *profile.heap;
        if (to != To::Hp && to != To::Csv) {
            write_stacks(
                {tree_of_census(heap, stacks.census(profile)), profile.run.program, true, {Metric::Allocation}}, sink);
            return;
        }
        const std::span censuses = stacks.at.empty() ? std::span(heap.censuses) : std::span(&stacks.census(profile), 1);
        if (to == To::Hp) write_hp(profile, censuses, sink);
        if (to == To::Csv) write_heap_csv(heap, censuses, sink);
    }

    void write_costs(const Analysis& run, const Sink& sink) const {
        const CallTree& tree = run.stacks();
        if (stacks.metric) require_metric(tree, *stacks.metric);
        write_stacks(
            {tree, run.profile().run.program, false, metrics_of(tree, stacks.metric.value_or(leading_metric(tree)))},
            sink);
    }

    void run() {
        refuse_overwriting(output, input.files, to == To::Hp ? OutputKind::HeapProfile : OutputKind::Other);
        if (to == To::Pprof && output == "-" && isatty(STDOUT_FILENO) != 0)
            throw Error("pprof's format is binary; give a file with -o, such as -o app.pb.gz");
        stacks.heap = stacks.heap || to == To::Hp;
        input.selection.keep_overheads = true;
        const Analysis run = input.load();
        const Profile& profile = run.profile();
        print_warnings(profile.diagnostics);
        if (stacks.holders && to == To::Hp) throw Error("a .hp file cannot hold the paths of --holders");
        OutputFile file(output);
        if (stacks.holders) {
            write_stacks({tree_of_holders(run.holders_by_size()), profile.run.program, true, {Metric::Allocation}},
                         file.sink());
        } else if (stacks.wants_heap(profile)) {
            write_heap(profile, file.sink());
        } else {
            write_costs(run, file.sink());
        }
        file.commit();
    }
};

}  // namespace

void define_export(CLI::App& command) {
    using To = ExportCommand::To;
    const auto exporter = std::make_shared<ExportCommand>();
    exporter->input.add_files(command);
    add_choice<To>(command, "--to", exporter->to,
                   {{"pprof", To::Pprof},
                    {"speedscope", To::Speedscope},
                    {"folded", To::Folded},
                    {"csv", To::Csv},
                    {"hp", To::Hp}},
                   "The format; csv and hp hold every census, the others one")
        ->required();
    command.add_option("-o,--output", exporter->output, "The file to write (default: standard output)")
        ->type_name("FILE");
    exporter->stacks.add_to(command);
    exporter->input.add_selection(command);
    command.footer("Example:\n  heapscope export app.prof --to pprof -o app.pb.gz");
    command.callback([exporter] { exporter->run(); });
}

}  // namespace heapscope
