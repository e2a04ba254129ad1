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

    [[nodiscard]] Status run() const {
        if (save_to == "-") throw Error("--save-baseline needs a file, since the verdict goes to standard output");
        for (const auto& inputs : {input.files, baseline_files, {rules.config_file()}})
            refuse_overwriting(save_to, inputs);
        const Policy policy = rules.load();
        std::vector<ComparedRun> baselines;
        for (const auto& files : group_by_stem(baseline_files))
            baselines.push_back(input.load_to_compare(files, false));
        ComparedRun run = prepare_run(input.load(), input.selection.filter);

        Diagnostics of_baselines;
        for (const ComparedRun& baseline : baselines) of_baselines.append(baseline.diagnostics);

        // Saving without a baseline accepts the run as it is. With one, only a run that passes may take its place.
        std::optional<Measurements> to_save = save_to.empty() ? std::nullopt : baseline_from(run, policy);
        if (to_save && baseline_files.empty()) baselines.push_back({.digest = *to_save});
        const GateResult result = check_run(run, std::move(baselines), policy);
        if (!baseline_files.empty() && result.verdict != Verdict::Pass) to_save.reset();
        if (to_save) write_output(save_to, write_baseline(*to_save));
        if (!save_to.empty())
            print_message(to_save ? "saved the baseline " + save_to
                                  : fmt::format("did not save {}, since the run did not pass", save_to));

        Document document = describe_check(run, result);
        document.diagnostics.append(of_baselines);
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
