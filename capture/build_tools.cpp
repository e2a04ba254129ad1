#include "capture/build_tools.h"

#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "parsers/error.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

bool needs_profiling(const Request& request) {
    const Breakdown breakdown = request.breakdown.value_or(Breakdown::InfoTable);
    return request.time_only || (breakdown != Breakdown::InfoTable && breakdown != Breakdown::ClosureType);
}

std::vector<std::string> helpful_flags(GhcVersion ghc, const Request& request) {
    std::vector<std::string> flags{"--builddir=dist-heapscope", "--ghc-options=-rtsopts"};
    if (needs_profiling(request)) {
        flags.insert(flags.end(),
                     {"--enable-profiling",
                      ghc >= GhcVersion{9, 4} ? "--profiling-detail=late" : "--profiling-detail=toplevel-functions"});
        return flags;
    }
    if (ghc >= GhcVersion{9, 2})
        flags.insert(flags.end(), {"--ghc-options=-finfo-table-map", "--ghc-options=-fdistinct-constructor-tables"});
    if (ghc < GhcVersion{9, 2}) flags.emplace_back("--ghc-options=-g");
    if (ghc < GhcVersion{9, 4}) flags.emplace_back("--ghc-options=-eventlog");
    return flags;
}

/// That of cabal's -w, or else the one on the PATH.
GhcVersion compiler_version(const std::vector<std::string>& flags) {
    std::string compiler = "ghc";
    for (std::size_t i = 0; i < flags.size(); ++i) {
        if ((flags[i] == "-w" || flags[i] == "--with-compiler") && i + 1 < flags.size()) compiler = flags[i + 1];
        if (flags[i].starts_with("--with-compiler=")) compiler = flags[i].substr(flags[i].find('=') + 1);
    }
    return GhcVersion::parse(run_for_output(Command::find({compiler, "--numeric-version"})).text);
}

/// The word that is neither a flag nor the value of one.
std::optional<std::string> take_target(std::vector<std::string>& words) {
    const auto takes_value = [](const std::string& word) {
        return contains(" -w -f --with-compiler --flags --project-file --constraint ", " " + word + " ");
    };
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (word->starts_with('-') || (word != words.begin() && takes_value(word[-1]))) continue;
        std::string target = std::move(*word);
        words.erase(word);
        return target;
    }
    return std::nullopt;
}

/// A package that is not installed finds its data files by a variable, which only `cabal run` itself sets. These are
/// the variables of the packages in the working folder and just below it.
std::vector<std::string> data_folder_variables() {
    std::vector<std::string> variables;
    std::filesystem::recursive_directory_iterator files(std::filesystem::current_path(),
                                                        std::filesystem::directory_options::skip_permission_denied);
    for (const auto& file : files) {
        if (files.depth() >= 2 || file.path().filename().string().starts_with('.')) files.disable_recursion_pending();
        if (file.path().extension() != ".cabal") continue;
        std::string name;
        std::string folder;
        std::ifstream description(file.path());
        for (std::string line; std::getline(description, line);) {
            std::string_view value = line;
            const std::string field(trim_end(take_until(value, ':')));
            if (strcasecmp(field.c_str(), "name") == 0) name = trim(value);
            if (strcasecmp(field.c_str(), "data-dir") == 0) folder = trim(value);
        }
        std::ranges::replace(name, '-', '_');
        if (!name.empty())
            variables.push_back(fmt::format("{}_datadir={}", name, (file.path().parent_path() / folder).string()));
    }
    return variables;
}

Command built_by_cabal(const std::vector<std::string>& arguments, const Request& request) {
    const std::map<std::string, std::pair<std::string, std::string>> actions{
        {"run", {"exes", ""}}, {"test", {"tests", "--enable-tests"}}, {"bench", {"benchmarks", "--enable-benchmarks"}}};
    const auto action =
        actions.find(arguments.size() < 2 ? "" : arguments[1].substr(arguments[1].starts_with("v2-") ? 3 : 0));
    if (action == actions.end())
        throw Error("cabal: record takes `cabal run`, `cabal test` or `cabal bench`, then a target and cabal's flags");
    const auto& [all_targets, enabling] = action->second;

    const auto dashes = std::ranges::find(arguments, "--");
    std::vector<std::string> flags(arguments.begin() + 2, dashes);
    std::vector<std::string> program{""};
    program.insert(program.end(), dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
    std::erase_if(flags, [&](const std::string& flag) {
        if (!flag.starts_with("--test-option") && !flag.starts_with("--benchmark-option")) return false;
        for (const std::string_view word : split_words(std::string_view(flag).substr(flag.find('=') + 1)))
            program.emplace_back(word);
        return true;
    });
    const std::string target = take_target(flags).value_or(all_targets);
    // `cabal run` takes any further word for the program's.
    auto place = program.begin() + 1;
    while (const auto word = enabling.empty() ? take_target(flags) : std::nullopt)
        place = program.insert(place, *word) + 1;
    if (!enabling.empty()) flags.push_back(enabling);
    std::ranges::copy(helpful_flags(compiler_version(flags), request), std::back_inserter(flags));

    const auto cabal = [&](const std::string& verb) {
        Command command = Command::find({arguments.front(), verb});
        command.arguments.insert(command.arguments.end(), flags.begin(), flags.end());
        command.arguments.push_back(target);
        return command;
    };
    // Standard output is the program's and the verdict's.
    const std::string failure =
        failure_of(wait_for(start_process(cabal("build"), [] { dup2(STDERR_FILENO, STDOUT_FILENO); })));
    if (!failure.empty()) throw Error("cabal build {}", failure);
    const Printed listed = run_for_output(cabal("list-bin"));
    const std::string_view lines = trim(listed.text);
    if (listed.status != 0 || lines.empty())
        throw Error("cabal cannot tell which program to run; name one target, as in cabal {} NAME", action->first);
    program.front() = lines.substr(lines.rfind('\n') + 1);
    Command binary = Command::find(std::move(program));

    binary.variables = data_folder_variables();
    return binary;
}

}  // namespace

Command program_behind(std::vector<std::string> arguments, const Request& request) {
    const std::string tool = std::filesystem::path(arguments.front()).filename();
    if (tool == "cabal") return built_by_cabal(arguments, request);
    if (tool == "stack")
        throw Error(
            "stack: build first, and then record the program itself:\n"
            "  stack build --work-dir .stack-heapscope {}--ghc-options='-rtsopts -g'\n"
            "  heapscope record -- \"$(stack path --work-dir .stack-heapscope --local-install-root)/bin/PROGRAM\" "
            "ARGUMENT...",
            needs_profiling(request) ? "--profile " : "--no-strip ");
    return Command::find(std::move(arguments));
}

}  // namespace heapscope
