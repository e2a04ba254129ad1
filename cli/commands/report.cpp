#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/output_paths.h"
#include "cli/options/choice.h"
#include "cli/options/input.h"
#include "cli/options/policy.h"
#include "cli/options/sources.h"
#include "render/page/page.h"

namespace heapscope {
namespace {

struct ReportCommand {
    InputOptions input;
    PolicyOptions rules;
    std::vector<std::string> baseline_files;
    std::vector<std::string> source_roots;
    bool with_source = false;
    std::string output;

    void run() const {
        const std::string path = output.empty() ? default_output(input.files.front(), ".html") : output;
        refuse_overwriting(path, inputs_of({input.files, input.rerun_files, baseline_files, {rules.config_file()}}));
        Sources sources(source_roots);
        const Policy policy = rules.load();
        const std::vector<Baseline> baselines = input.load_baselines(baseline_files, true);
        const std::vector<Analysis> runs = input.load_with_reruns();
        const Analysis& run = runs.front();
        const auto comparison =
            std::async(std::launch::async, [&] { return compare(runs, baselines, policy); }).share();

        std::optional<ShownBaseline> before;
        if (!baselines.empty())
            before = {baselines.front(), diff_runs(baselines.front(), Baseline::of(run), most_page_rows)};
        OutputFile file(path);
        write_page(run, comparison, before, with_source ? sources.lookup() : nullptr, file.sink());
        print_warnings(comparison.get().diagnostics);
        file.commit();
        if (output.empty()) print_message("wrote " + path);
    }
};

}  // namespace

void define_report(CLI::App& command) {
    const auto report = std::make_shared<ReportCommand>();
    report->input.add_files(command);
    report->input.add_reruns(command);
    add_list(command, "--baseline", report->baseline_files, "FILE",
             "An earlier run, or a saved baseline. Repeat it for more files or runs; the first is drawn");
    command.add_option("-o,--output", report->output, "The page to write (default: <stem>.html here)")
        ->type_name("FILE");
    add_source_roots(command, report->source_roots)
        ->needs(command.add_flag("--with-source", report->with_source,
                                 "Quote lines of source, for anyone who gets the page to see"));
    report->rules.add_all_rules(command);
    report->input.add_selection(command);
    command.footer("Example:\n  heapscope report app.eventlog --baseline old.eventlog -o report.html");
    command.callback([report] { report->run(); });
}

}  // namespace heapscope
