#include "cli/app.h"

#include <algorithm>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "parsers/error.h"
#include "render/text/nearest.h"

namespace heapscope {
namespace {

/// Arguments that start with no command are for `summary`, unless the first looks like a try at one.
void supply_command(const CLI::App& app, std::vector<std::string>& arguments) {
    std::vector<std::string> words{"--help", "-h", "--version"};
    for (const CLI::App* command : app.get_subcommands({})) words.push_back(command->get_name());
    if (arguments.front() == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
    }
    const std::string& first = arguments.front();
    if (std::ranges::count(words, first) > 0) return;
    if (std::error_code ignored;
        first.find_first_of("./-") == std::string::npos && !std::filesystem::exists(first, ignored)) {
        const std::string meant = nearest_word(first, words);
        throw Error("{}: there is no such command or file; {}", first,
                    meant.empty() ? "see heapscope --help" : fmt::format("did you mean heapscope {}?", meant));
    }
    arguments.insert(arguments.begin(), "summary");
}

Status run_command(std::vector<std::string> arguments) {
    Status status = Status::Done;
    // The words of a program to record do not pass through CLI11, which would split some of them.
    const auto dashes =
        !arguments.empty() && arguments.front() == "record" ? std::ranges::find(arguments, "--") : arguments.end();
    CLI::App app;
    add_commands(app, status, {dashes == arguments.end() ? dashes : dashes + 1, arguments.end()},
                 arguments.empty() ? "" : arguments.front());
    arguments.erase(dashes, arguments.end());
    if (arguments.empty()) {
        std::cerr << app.help();
        return Status::Error;
    }
    supply_command(app, arguments);
    try {
        std::ranges::reverse(arguments);  // as CLI11 wants them
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        write_output("-", text.str());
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
