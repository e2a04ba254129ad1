#include "render/describe/check.h"

#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/policy.h"
#include "parsers/error.h"
#include "render/export/baseline.h"

namespace heapscope {
namespace {

struct CheckCommand {
    InputOptions input;
    DocumentOptions output;
    PolicyOptions rules;
    std::vector<std::string> baseline_files;
    std::string save_to;

    Status run() const {
        if (save_to == "-") throw Error("--save-baseline needs a file, since the verdict goes to standard output");
        for (const auto& inputs : {input.files, baseline_files, {rules.config_file()}})
            refuse_overwriting(save_to, inputs);
        const Policy policy = rules.load();
        std::vector<ComparedRun> baselines;
        for (const auto& files : group_by_stem(baseline_files))
            baselines.push_back(input.load_to_compare(files, false));
        ComparedRun run = prepare_run(input.load(), input.selection.filter);

        // A profile is cut down just as a stored baseline is, so that the two give the same verdicts.
        Digest to_save = run.digest;
        trim_digest(to_save);
        for (ComparedRun& baseline : baselines) trim_digest(baseline.digest);
        const bool sound = !flaw_of(run, policy) && (to_save.heap || to_save.costs || to_save.runtime);
        if (baselines.empty() && !save_to.empty() && sound) baselines.push_back({.digest = to_save});

        const std::vector<std::string> differences = align_runs(run, baselines);
        const GateResult result = check_run(run, baselines, policy);
        Document document = describe_check(run, result);
        for (const ComparedRun& baseline : baselines) document.diagnostics.append(baseline.diagnostics);
        document.diagnostics.append({.warnings = differences});
        if (!save_to.empty()) {
            if (sound) write_output(save_to, write_baseline(to_save));
            print_message(fmt::format("{} the baseline {}", sound ? "saved" : "the data is not sound enough to save as",
                                      save_to));
        }
        output.print(document);
        return result.verdict == Verdict::Pass   ? Status::Done
               : result.verdict == Verdict::Fail ? Status::CheckFailed
                                                 : Status::Inconclusive;
    }
};

}  // namespace

void add_check(CLI::App& app, Status& status) {
    const auto check = std::make_shared<CheckCommand>();
    CLI::App& command =
        *app.add_subcommand("check", "Gate a run in CI: exit 1 on a leak or regression, 3 if it cannot tell");
    check->input.add_files(command);
    command
        .add_option("--baseline", check->baseline_files,
                    "An earlier run, or a saved baseline. Repeat it for more files or runs")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command.add_option("--save-baseline", check->save_to, "Save this run's figures as a small file to commit")
        ->type_name("FILE");
    check->output.add_with_ci_formats(command);
    check->rules.add_to(command);
    check->input.add_selection(command);
    command.footer("Example:\n  heapscope check app.hp --baseline baseline.json --max-peak 200MB");
    command.callback([check, &status] { status = check->run(); });
}

}  // namespace heapscope
