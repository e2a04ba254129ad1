#include "analysis/tree/filter.h"
#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/options/input.h"
#include "render/page/page.h"

namespace heapscope {
namespace {

struct ReportCommand {
    InputOptions input;
    std::vector<std::string> baseline_files;
    std::string output;

    void run() const {
        const std::string path = output.empty() ? default_output(input.files.front(), ".html") : output;
        for (const auto& inputs : {input.files, baseline_files}) refuse_overwriting(path, inputs);
        std::optional<Profile> baseline;
        if (!baseline_files.empty()) baseline = input.load_run_or_baseline(baseline_files);
        Profile profile = input.load();
        if (baseline) print_warnings(baseline->diagnostics);
        print_warnings(profile.diagnostics);
        for (Profile* run : {&profile, baseline ? &*baseline : nullptr}) {
            if (run != nullptr && run->tree) filter_stacks(*run->tree, input.selection.filter);
        }

        OutputFile file(path);
        write_page(std::move(profile), std::move(baseline), file.sink());
        file.commit();
        if (output.empty()) print_message("wrote " + path);
    }
};

}  // namespace

void add_report(CLI::App& app) {
    const auto report = std::make_shared<ReportCommand>();
    CLI::App& command = *app.add_subcommand("report", "Write one interactive page that works offline");
    report->input.add_files(command);
    command
        .add_option("--baseline", report->baseline_files,
                    "An earlier run, or a saved baseline, to compare with. Repeat it for that run's other files")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command.add_option("-o,--output", report->output, "The page to write (default: <stem>.html here)")
        ->type_name("FILE");
    report->input.add_selection(command);
    command.footer("Example:\n  heapscope report app.eventlog --baseline old.eventlog -o report.html");
    command.callback([report] { report->run(); });
}

}  // namespace heapscope
