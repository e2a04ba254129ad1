#include "cli/options/input.h"

#include <algorithm>
#include <set>

#include "analysis/join/join.h"
#include "analysis/shortage.h"
#include "cli/io/output_file.h"
#include "cli/io/terminal.h"
#include "cli/options/choice.h"
#include "parsers/read.h"
#include "parsers/strings.h"

namespace heapscope {

unsigned default_threads() { return std::clamp(std::thread::hardware_concurrency(), 1U, 4U); }

void InputOptions::add_files(CLI::App& command) {
    command.add_option("files", files, "The files of one run, plain, gzip or zstd; - is standard input")
        ->type_name("FILE")
        ->required();
}

void InputOptions::add_selection(CLI::App& command) {
    auto& [by, filter, own, since, until, capability] = selection;
    Choices<Breakdown> groupings;
    using enum Breakdown;
    for (const Breakdown breakdown : {CostCentre, Stack, Module, Package, Type, ClosureType, Source, File})
        groupings.emplace_back(option_word(breakdown), breakdown);
    const std::string group = "Selection";
    add_choice(command, "--by", by, groupings, "Regroup, as far as the profile allows")->group(group);
    command
        .add_option("--include", filter.include, "Only names that contain this; * is any text, ^ and $ are the ends")
        ->type_name("PATTERN")
        ->allow_extra_args(false)
        ->group(group);
    command.add_option("--exclude", filter.exclude, "Move such names into the remainder")
        ->type_name("PATTERN")
        ->allow_extra_args(false)
        ->group(group);
    command
        .add_option("--own", own, "Charge other modules' time and allocation to the nearest caller in such a module")
        ->type_name("PATTERN")
        ->allow_extra_args(false)
        ->group(group);
    command.add_option("--since", since, "Start at this time (1.5, 300ms, 2min) or marker")
        ->type_name("WHEN")
        ->group(group);
    command.add_option("--until", until, "End at this time or marker")->type_name("WHEN")->group(group);
    command
        .add_flag("--messages", reading.messages_as_markers, "Take an eventlog's traceEvent messages as markers too")
        ->group(group);
    command.add_option("--capability", capability, "Only this capability's time samples")->type_name("N")->group(group);
    command.add_option("--threads", reading.threads, "Threads that read; the result is the same for any number")
        ->type_name("N")
        ->check(CLI::Range(1, 64).description(""))
        ->group(group);
}

Runs group_by_stem(const std::vector<std::string>& paths) {
    const auto stem = [](const std::string& path) {
        return std::filesystem::path(path).parent_path() / default_output(path, "");
    };
    // `run.1` and `run.2` are two runs, and a saved `app.json` is not part of `app.hp`'s.
    const auto joins = [](std::filesystem::path path) {
        if (path.extension() == ".gz" || path.extension() == ".zst") path = path.stem();
        return std::set<std::filesystem::path>{".hp", ".prof", ".eventlog", ".txt"}.contains(path.extension());
    };
    Runs runs;
    for (const std::string& path : paths) {
        const auto run = std::ranges::find_if(runs, [&](const auto& files) {
            return joins(path) && joins(files.front()) && stem(files.front()) == stem(path) &&
                   std::ranges::count(files, path) == 0;
        });
        (run == runs.end() ? runs.emplace_back() : *run).push_back(path);
    }
    return runs;
}

Profile InputOptions::load() const {
    Profile profile = load_run_or_baseline(files);
    if (profile.digest)
        throw Error("{}: this is a stored baseline, not a profile; give it to --baseline or to diff", profile.file);
    return profile;
}

ComparedRun InputOptions::load_to_compare(const std::vector<std::string>& paths, bool with_series) const {
    ComparedRun run = prepare_run(load_run_or_baseline(paths), selection.filter);
    if (!with_series) run = {.digest = std::move(run.digest), .diagnostics = std::move(run.diagnostics)};
    return run;
}

Profile InputOptions::load_run_or_baseline(const std::vector<std::string>& paths) const {
    Profile profile = [&] {
        ProgressBar bar;
        ReadOptions options = reading;
        options.progress = &bar.progress;
        options.keep_time_samples = selection.needs_time_samples();
        return join_run(read_files(paths, options));
    }();
    if (const std::string shortage = shortage_of(profile); !shortage.empty())
        profile.diagnostics.warnings.push_back(fmt::format("{}: {}", profile.file, shortage));
    apply_selection(profile, selection);
    return profile;
}

}  // namespace heapscope
