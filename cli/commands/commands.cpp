#include "cli/commands/commands.h"

namespace heapscope {

void add_commands(CLI::App& app, Status& status, std::vector<std::string> program) {
    app.name("heapscope");
    app.description(
        "Reads GHC's profiles and says where memory and time went, whether it leaks, and whether a change made it "
        "worse.");
    app.set_version_flag("--version", "heapscope " HEAPSCOPE_VERSION);
    app.require_subcommand(1);
    add_record(app, std::move(program));
    add_watch(app);
    add_snapshot(app);
    add_chart(app);
    add_summary(app);
    add_leaks(app);
    add_retainers(app);
    add_annotate(app);
    add_diff(app);
    add_check(app, status);
    add_flame(app);
    add_report(app);
    add_export(app);
    add_hp2ps(app);
    app.footer(
        "With files and no command, it prints their summary.\nExit status: 0 done or passed, 1 check failed, 2 an "
        "error, 3 check could not tell.\n\nExample:\n  heapscope leaks app.hp");
}

}  // namespace heapscope
