#include "render/describe/check.h"

#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/output_paths.h"
#include "cli/io/scenario_runs.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/policy.h"
#include "parsers/error.h"
#include "render/page/page.h"
#include "render/text/quantities.h"
#include "storage/baseline.h"
#include "storage/load.h"

namespace heapscope {
namespace {

struct CheckCommand {
    InputOptions input;
    DocumentOptions output;
    PolicyOptions rules;
    std::vector<std::string> baseline_files;
    std::string save_to;

    std::string runs_folder;

    [[nodiscard]] Status run() const {
        if (save_to == "-") throw Error("--save-baseline needs a file, since the verdict goes to standard output");
        const Configuration configuration = rules.load_with_scenarios();
        const std::vector<Scenario> chosen = chosen_scenarios(configuration.scenarios);
        std::vector<std::string> inputs =
            inputs_of({input.files, input.rerun_files, baseline_files, {rules.config_file()}});
        for (const Scenario& scenario : chosen)
            inputs.insert(inputs.end(), scenario.files.begin(), scenario.files.end());
        refuse_overwriting(save_to, inputs, OutputKind::Baseline);
        for (const auto& [format, path] : output.further_outputs()) refuse_overwriting(path, inputs);

        const JudgedSuite suite =
            chosen.empty() ? check_files(configuration.policy) : check_scenarios(chosen, configuration.scenarios);
        const Document document = describe_check(suite);
        for (const auto& [format, path] : output.further_outputs()) {
            OutputFile file(path);
            if (format == "html") write_page(suite, file.sink());
            if (format != "html") output.write_as(format, document, file.sink());
            file.commit();
        }
        output.print(document);
        constexpr std::array statuses{Status::Done, Status::Inconclusive, Status::CheckFailed};
        return !suite.broken.empty() ? Status::Error : statuses.at(static_cast<std::size_t>(suite.verdict()));
    }

    /// All if there are no arguments, and none if the arguments are files.
    [[nodiscard]] std::vector<Scenario> chosen_scenarios(std::vector<Scenario> scenarios) const {
        if (input.files.empty() && scenarios.empty())
            throw Error("name the files of a run, or add a [[scenario]] to heapscope.toml");
        const auto is_scenario = [&](const std::string& word) {
            return std::ranges::count(scenarios, word, &Scenario::name) > 0;
        };
        for (const std::string& word : input.files) {
            if (std::error_code ignored;
                !scenarios.empty() && !is_scenario(word) && word != "-" && !std::filesystem::exists(word, ignored))
                throw Error("{}: there is no such file, and no scenario of that name", word);
        }
        if (!std::ranges::all_of(input.files, is_scenario)) return {};
        if (baseline_files.size() > 1 || !input.rerun_files.empty())
            throw Error("a suite takes one --baseline and no --rerun; set runs in each scenario");
        std::erase_if(scenarios, [&](const Scenario& scenario) {
            return !input.files.empty() && std::ranges::count(input.files, scenario.name) == 0;
        });
        return scenarios;
    }

    [[nodiscard]] JudgedSuite check_files(const Policy& policy) const {
        const std::vector<Baseline> baselines = input.load_baselines(baseline_files, !output.further_outputs().empty());
        JudgedScenario judged{.runs = input.load_with_reruns()};
        if (!baselines.empty()) judged.baseline = baselines.front();
        if (save_to.empty()) {
            judged.comparison = compare(judged.runs, baselines, policy);
        } else {
            BaselineUpdate update = compare_to_save(judged.runs, baselines, policy);
            judged.comparison = std::move(update.comparison);
            save(update.to_save, {&judged, 1}, "the run");
        }
        return {{std::move(judged)}};
    }

    [[nodiscard]] JudgedSuite check_scenarios(const std::vector<Scenario>& chosen,
                                              const std::vector<Scenario>& all) const {
        const auto load = [&](const std::string& path) {
            return load_baseline({path}, input.selection, input.reading, true);
        };
        const auto stored = baseline_files.empty() ? std::nullopt : std::optional(load(baseline_files.front()));
        // Saving some scenarios must not lose the others.
        const bool keeps_others = !save_to.empty() && chosen.size() < all.size();
        const std::vector<Baseline> others =
            keeps_others && std::filesystem::exists(save_to) ? load(save_to) : stored.value_or(std::vector<Baseline>{});

        ScenarioRuns runs(input, runs_folder);
        JudgedSuite suite =
            judge_suite(chosen, all, stored, !save_to.empty(), [&](const Scenario& each) { return runs.next(each); });
        for (const auto& [name, error] : suite.broken) print_message(error);
        if (!save_to.empty()) save(next_baseline(suite, all, others), suite.scenarios, "a scenario");
        return suite;
    }

    void save(const std::vector<Measurements>& runs, std::span<const JudgedScenario> judged,
              std::string_view subject) const {
        if (runs.empty()) {
            print_message(fmt::format("did not save {}, since {} did not pass", save_to, subject));
            return;
        }
        write_output(save_to, write_baseline(runs));
        print_message("saved the baseline " + save_to);
        std::size_t leaks = 0;
        for (const JudgedScenario& scenario : judged) leaks += scenario.comparison.leaks.excused_count();
        if (leaks > 0 && baseline_files.empty())
            print_message(fmt::format("this baseline has {}, which check will now let pass", count_of(leaks, "leak")));
    }
};

}  // namespace

void define_check(CLI::App& command, Status& status) {
    const auto check = std::make_shared<CheckCommand>();
    check->input.add_files(command)->required(false)->description(
        "The files of one run; or names of scenarios in heapscope.toml, which by default are all run");
    check->input.add_reruns(command);
    add_list(command, "--baseline", check->baseline_files, "FILE",
             "An earlier run, or a saved baseline. Repeat it for more files or runs");
    command.add_option("--save-baseline", check->save_to, "Save this run's figures as a small file to commit")
        ->type_name("FILE");
    command.add_option("--keep-runs", check->runs_folder, "Keep each scenario's run folder in this one")
        ->type_name("FOLDER");
    check->output.add_with_ci_formats(command);
    check->rules.add_all_rules(command);
    check->input.add_selection(command);
    command.footer("Example:\n  heapscope check app.hp --baseline baseline.json --max-peak 200MB");
    command.callback([check, &status] { status = check->run(); });
}

}  // namespace heapscope
