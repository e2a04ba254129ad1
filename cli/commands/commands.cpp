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
    const std::vector<std::pair<std::string_view, std::function<void(CLI::App&)>>> commands{
        {"record", [&](CLI::App& parent) { add_record(parent, std::move(program)); }},
        {"watch", add_watch},
        {"snapshot", add_snapshot},
        {"chart", add_chart},
        {"summary", add_summary},
        {"leaks", add_leaks},
        {"retainers", add_retainers},
        {"annotate", add_annotate},
        {"diff", add_diff},
        {"check", [&](CLI::App& parent) { add_check(parent, status); }},
        {"flame", add_flame},
        {"report", add_report},
        {"export", add_export},
        {"hp2ps", add_hp2ps}};
    const bool is_known = std::ranges::any_of(commands, [&](const auto& command) { return command.first == named; });
    for (const auto& [name, add] : commands) {
        if (!is_known || name == named) add(app);
    }
    app.footer(
        "With files and no command, it prints their summary.\nExit status: 0 done or passed, 1 check failed, 2 an "
        "error, 3 check could not tell.\n\nExample:\n  heapscope leaks app.hp");
}

}  // namespace heapscope
