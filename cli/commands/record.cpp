#include <csignal>

#include "capture/build_tools.h"
#include "capture/recording.h"
#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/run_folder.h"
#include "cli/io/watcher.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "cli/options/policy.h"
#include "cli/options/sources.h"
#include "parsers/error.h"
#include "parsers/quantity.h"
#include "parsers/run_folder.h"
#include "render/describe/leaks.h"
#include "render/describe/summary.h"
#include "render/page/page.h"

namespace heapscope {
namespace {

struct RecordCommand {
    std::vector<std::string> arguments;
    std::string folder_name;
    Request request;
    bool repeatable = false;
    std::optional<Seconds> time_limit;
    bool watch = false;
    std::vector<std::string> source_roots;
    PolicyOptions rules;
    DocumentOptions output;

    void run() {
        if (arguments.empty()) throw Error("name the program after --, as in heapscope record -- ./app ARGUMENT...");
        if (repeatable && !request.census_every) request.census_every = usual_census_allocation;
        const Policy policy = rules.load();
        Sources sources(source_roots);
        const Command program = program_behind(arguments, request);
        const std::string name = std::filesystem::path(program.arguments.front()).filename();
        const Build build = probe_build(program);
        NewRunFolder folder(folder_name.empty() ? name + "-run" : folder_name);
        const Plan plan = with_context(name, [&] { return plan_run(program, build, request, folder.path()); });
        for (const std::string& shortfall : plan.shortfalls) print_warning(shortfall);

        // The program may be built again while it runs, so its names come from the file that is open now.
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> kept(std::fopen(program.path.c_str(), "re"), std::fclose);
        const std::string executable = kept ? fmt::format("/proc/self/fd/{}", fileno(kept.get())) : program.path;
        Watcher watcher(folder.path() / recorded_heap_name, executable, policy, true);
        const auto [failure, was_stopped, snapshot_trouble] =
            record_run(program, build, plan, folder.path(), {time_limit, [&] { show_progress(watcher); }});

        std::signal(SIGPIPE, SIG_IGN);  // a reader that has gone must not cost the run

        if (!snapshot_trouble.empty()) print_warning("snapshots could not be taken to the end: " + snapshot_trouble);
        std::optional<Document> verdict;
        try {
            if (!folder.profiles().empty()) verdict = conclude(folder, executable, policy, sources.lookup());
        } catch (const Error& error) {
            print_warning(error.what());
        }
        const std::string place = folder.commit(!failure.empty() || !verdict);
        if (verdict) output.print(*verdict);
        if (!failure.empty()) throw Error("{} {}; what it recorded is in {}", name, failure, place);
        if (!verdict)
            throw Error(
                "{} left no profile that can be read. If it ended before its heap could be measured, give it more "
                "work. What was recorded is in {}",
                name, place);
        print_message(fmt::format("recorded the run in {}, and wrote {}/report.html", place, place));
    }

    /// Nothing that goes wrong with the view may end the recording.
    void show_progress(Watcher& watcher) {
        try {
            if (watch) watcher.refresh();
        } catch (const std::exception& error) {
            print_warning(error.what());
            watch = false;
        }
    }

    /// Adds the page to the folder.
    [[nodiscard]] Document conclude(const NewRunFolder& folder, const std::string& executable, const Policy& policy,
                                    const SourceLookup& sources) const {
        const Analysis run(folder.read_with_names(executable), {});
        const auto comparison = std::async(std::launch::async, [&] { return compare(run, {}, policy); }).share();
        OutputFile page(folder.path() / "report.html");
        write_page(run, comparison, std::nullopt, {}, page.sink());
        page.commit();
        return request.time_only ? describe_summary(run, {}) : describe_leaks(run, comparison.get(), 10, sources);
    }
};

}  // namespace

void define_record(CLI::App& command, std::vector<std::string> program) {
    const auto record = std::make_shared<RecordCommand>();
    record->arguments = std::move(program);
    command.add_option("-o,--output", record->folder_name, "The folder for the run (default: <program>-run here)")
        ->type_name("FOLDER");
    Choices<Breakdown> breakdowns;
    using enum Breakdown;
    for (const Breakdown breakdown :
         {InfoTable, ClosureType, Stack, Module, Description, Type, Retainer, Biography, Era})
        breakdowns.emplace_back(option_word(breakdown), breakdown);
    CLI::Option* const by = add_choice(command, "--by", record->request.breakdown, breakdowns,
                                       "The heap's breakdown; all but the first two need -prof");
    command
        .add_flag("--time-only", record->request.time_only,
                  "Take no censuses, which distort time and pauses; with -prof, profile time and allocation")
        ->excludes(by);
    command.add_flag("--repeatable", record->repeatable, "Take censuses by allocation and not by the clock, for CI");
    add_parsed(command, "--census-every", record->request.census_every, parse_bytes, "a size such as 4MiB",
               "The same, after this much allocation (default: 16MiB)")
        ->type_name("SIZE");
    add_parsed(command, "--for", record->time_limit, parse_seconds, "a time such as 30s",
               "Stop the program after this long, as Ctrl-C would")
        ->type_name("TIME");
    command.add_flag("--no-snapshots", record->request.no_snapshots, "Take no snapshots, and never trace the program");
    command.add_flag("--watch", record->watch, "Show the heap while the program runs");
    record->output.add_to(command);
    add_source_roots(command, record->source_roots);
    record->rules.add_leak_rules(command);

    command.allow_extras();
    command.footer(
        "After --, give the program and its arguments, or cabal run, cabal test or cabal bench.\n\nExample:\n  "
        "heapscope record --for 30s -- cabal run server -- --port 8080");
    command.callback([record, &command] {
        if (!command.remaining().empty())
            throw Error("{}: this is no option of record; put -- before the program", command.remaining().front());
        record->run();
    });
}

}  // namespace heapscope
