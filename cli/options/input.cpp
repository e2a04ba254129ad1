#include "cli/options/input.h"

#include <algorithm>

#include "analysis/compare/comparison.h"
#include "cli/io/terminal.h"
#include "cli/options/choice.h"
#include "parsers/file_names.h"
#include "storage/load.h"

namespace heapscope {
namespace {

ReadOptions showing(ReadOptions options, ProgressBar& bar) {
    options.progress = &bar.progress;
    return options;
}

}  // namespace

unsigned default_threads() { return std::clamp(std::thread::hardware_concurrency(), 1U, 4U); }

CLI::Option* InputOptions::add_files(CLI::App& command) {
    return command.add_option("files", files, "The files of one run, plain, gzip or zstd; - is standard input")
        ->type_name("FILE")
        ->required();
}

void InputOptions::add_reruns(CLI::App& command) {
    add_list(command, "--rerun", rerun_files, "FILE",
             "Another run of the same build, to outvote noise. Repeat it for more files or runs");
}

CLI::Option* InputOptions::add_own(CLI::App& command) {
    return add_list(command, "--own", selection.own_modules, "PATTERN",
                    "Your own modules: they lead leaks, and are charged for what they call");
}

void InputOptions::add_selection(CLI::App& command) {
    Choices<Breakdown> groupings;
    using enum Breakdown;
    for (const Breakdown breakdown : {CostCentre, Stack, Module, Package, Type, ClosureType, Source, File, TwoLevel})
        groupings.emplace_back(option_word(breakdown), breakdown);
    const std::string group = "Selection";
    add_choice(command, "--by", selection.by, groupings, "Regroup, as far as the profile allows")->group(group);
    add_list(command, "--include", selection.filter.include, "PATTERN",
             "Only names that contain this; * is any text, ^ and $ are the ends")
        ->group(group);
    add_list(command, "--exclude", selection.filter.exclude, "PATTERN", "Move such names into the remainder")
        ->group(group);
    add_own(command)->group(group);
    command.add_option("--since", selection.since, "Start at this time (1.5, 300ms, 2min) or marker")
        ->type_name("WHEN")
        ->group(group);
    command.add_option("--until", selection.until, "End at this time or marker")->type_name("WHEN")->group(group);
    command
        .add_flag("--messages", reading.messages_as_markers, "Take an eventlog's traceEvent messages as markers too")
        ->group(group);
    command.add_option("--capability", selection.capability, "Only this capability's time samples")
        ->type_name("N")
        ->group(group);
    command
        .add_flag("--show-arguments", selection.show_arguments,
                  "Show the program's own arguments, which can hold passwords")
        ->group(group);
    command.add_option("--threads", reading.threads, "Threads that read; the result is the same for any number")
        ->type_name("N")
        ->check(CLI::Range(1, 64).description(""))
        ->group(group);
}

Analysis InputOptions::load() const {
    ProgressBar bar;
    return load_run(files, selection, showing(reading, bar));
}

Baseline InputOptions::load_baseline(const std::vector<std::string>& paths) const {
    ProgressBar bar;
    return heapscope::load_baseline(paths, selection, showing(reading, bar)).front();
}

std::vector<Analysis> InputOptions::load_with_reruns() const {
    std::vector<Analysis> runs{load()};
    for (const auto& paths : group_by_stem(rerun_files)) {
        ProgressBar bar;
        runs.push_back(load_run(paths, selection, showing(reading, bar)));
    }
    put_typical_first(runs);
    return runs;
}

std::vector<Baseline> InputOptions::load_baselines(const std::vector<std::string>& paths, bool draw_first) const {
    std::vector<Baseline> baselines;
    for (const auto& run : group_by_stem(paths)) {
        ProgressBar bar;
        for (Baseline& baseline : heapscope::load_baseline(run, selection, showing(reading, bar))) {
            if (!draw_first || !baselines.empty()) baseline.analysis.reset();
            baselines.push_back(std::move(baseline));
        }
    }
    return baselines;
}

}  // namespace heapscope
