#include "capture/build_tools.h"

#include <unistd.h>

#include <algorithm>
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
    if (std::ranges::all_of(flags, [](const std::string& flag) { return flag.starts_with('-'); }))
        flags.push_back(all_targets);
    if (!enabling.empty()) flags.push_back(enabling);
    std::ranges::copy(helpful_flags(compiler_version(flags), request), std::back_inserter(flags));

    const auto cabal = [&](const std::string& verb) {
        Command command = Command::find({arguments.front(), verb});
        command.arguments.insert(command.arguments.end(), flags.begin(), flags.end());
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
    return Command::find(std::move(program));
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
