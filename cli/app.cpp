#include "cli/app.h"

#include <algorithm>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

Status run_command(std::vector<std::string> arguments) {
    Status status = Status::Done;
    CLI::App app("Charts and summaries of GHC profiles.", "heapscope");
    app.set_version_flag("--version", "heapscope " HEAPSCOPE_VERSION);
    app.require_subcommand(1);
    add_chart(app);
    add_summary(app);
    add_leaks(app);
    add_diff(app);
    add_check(app, status);
    add_flame(app);
    add_report(app);
    add_export(app);
    add_hp2ps(app);
    try {
        std::ranges::reverse(arguments);  // as CLI11 wants them
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
    } catch (const CLI::ParseError& error) {
        const auto commands = app.get_subcommands();
        throw Error("{}; see heapscope {}--help", error.what(),
                    commands.empty() ? "" : commands.front()->get_name() + " ");
    }
    return status;
}

}  // namespace

int run_program(std::vector<std::string> arguments) {
    const bool by_link = !arguments.empty() && std::filesystem::path(arguments.front()).stem() == "hp2ps";
    const bool as_hp2ps = by_link || (arguments.size() > 1 && arguments[1] == "hp2ps");
    arguments.erase(arguments.begin(),
                    arguments.begin() + std::min<std::ptrdiff_t>(as_hp2ps && !by_link ? 2 : 1, std::ssize(arguments)));
    set_program_name(as_hp2ps ? "hp2ps" : "heapscope");
    try {
        if (!as_hp2ps) return static_cast<int>(run_command(std::move(arguments)));
        run_hp2ps(arguments);
        return 0;
    } catch (const std::bad_alloc&) {
        print_message("out of memory");
    } catch (const std::exception& error) {
        print_message(error.what());
    }
    return as_hp2ps ? 1 : static_cast<int>(Status::Error);
}

}  // namespace heapscope
