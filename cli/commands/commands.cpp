#include "cli/commands/commands.h"

#include <algorithm>
#include <functional>

namespace heapscope {

void add_commands(CLI::App& app, Status& status, std::vector<std::string> program, std::string_view named) {
    app.name("heapscope");
    app.description(
        "Reads GHC's profiles and says where memory and time went, whether it leaks, and whether a change made it "
        "worse.");
    app.set_version_flag("--version", "heapscope " HEAPSCOPE_VERSION);
    app.require_subcommand(1);
    struct Subcommand {
        std::string name;
        std::string purpose;
        std::function<void(CLI::App&)> define;
    };
    const std::vector<Subcommand> commands{
        {"record", "Run a program, take the best profile that it allows, and give the verdict",
         [&](CLI::App& command) { define_record(command, std::move(program)); }},
        {"watch", "Follow a heap profile while it is being written", define_watch},
        {"snapshot", "Save the object graph of a running program, without its data", define_snapshot},
        {"chart", "Draw the heap over time, or a report's hotspots", define_chart},
        {"summary", "Print totals, hotspots and the heap's largest bands", define_summary},
        {"leaks", "Find the bands that keep growing", define_leaks},
        {"retainers", "Say what keeps memory alive, from one snapshot or the growth between two", define_retainers},
        {"annotate", "List source lines with what they allocate, retain and cost", define_annotate},
        {"diff", "Show what changed between two runs", define_diff},
        {"check", "Gate a run or a suite in CI: exit 1 on a leak or regression, 3 if it cannot tell",
         [&](CLI::App& command) { define_check(command, status); }},
        {"flame", "Draw a flame graph of time, allocation, the heap or what keeps it", define_flame},
        {"report", "Write one interactive page that works offline", define_report},
        {"export", "Write a profile in another tool's format", define_export},
        {"hp2ps", "Stand in for hp2ps, with its flags and file names", define_hp2ps}};
    const bool is_known = std::ranges::count(commands, named, &Subcommand::name) > 0;
    for (const auto& [name, purpose, define] : commands) {
        if (!is_known || name == named) define(*app.add_subcommand(name, purpose));
    }
    app.footer(
        "With files and no command, it prints their summary.\nExit status: 0 done or passed, 1 check failed, 2 an "
        "error, 3 check could not tell.\n\nExample:\n  heapscope leaks app.hp");
}

}  // namespace heapscope
