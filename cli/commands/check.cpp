#include "render/describe/check.h"

#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/policy.h"
#include "parsers/error.h"
#include "storage/baseline.h"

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
        refuse_overwriting(save_to, inputs_of({input.files, input.rerun_files, baseline_files, {rules.config_file()}}),
                           OutputKind::Baseline);
        const Policy policy = rules.load();
        const std::vector<Baseline> baselines = input.load_baselines(baseline_files);
        const std::vector<Analysis> runs = input.load_with_reruns();
        const Analysis& run = runs.front();

        const Comparison comparison =
            save_to.empty() ? compare(runs, baselines, policy) : save(compare_to_save(runs, baselines, policy));
        output.print(describe_check(run, comparison));
        constexpr std::array statuses{Status::Done, Status::Inconclusive, Status::CheckFailed};
        return statuses.at(static_cast<std::size_t>(comparison.verdict));
    }

    [[nodiscard]] Comparison save(BaselineUpdate update) const {
        const bool saves = !update.to_save.empty();
        if (saves) write_output(save_to, write_baseline(update.to_save));
        print_message(saves ? "saved the baseline " + save_to
                            : fmt::format("did not save {}, since the run did not pass", save_to));
        return std::move(update.comparison);
    }
};

}  // namespace

void add_check(CLI::App& app, Status& status) {
    const auto check = std::make_shared<CheckCommand>();
    CLI::App& command =
        *app.add_subcommand("check", "Gate a run in CI: exit 1 on a leak or regression, 3 if it cannot tell");
    check->input.add_files(command);
    check->input.add_reruns(command);
    add_list(command, "--baseline", check->baseline_files, "FILE",
             "An earlier run, or a saved baseline. Repeat it for more files or runs");
    command.add_option("--save-baseline", check->save_to, "Save this run's figures as a small file to commit")
        ->type_name("FILE");
    check->output.add_with_ci_formats(command);
    check->rules.add_all_rules(command);
    check->input.add_selection(command);
    command.footer("Example:\n  heapscope check app.hp --baseline baseline.json --max-peak 200MB");
    command.callback([check, &status] { status = check->run(); });
}

}  // namespace heapscope
