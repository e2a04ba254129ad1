#include "parsers/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "parsers/strings.h"

namespace heapscope {
namespace {

using Words = std::span<const std::string_view>;

std::string_view without_folder(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

/// A file's path in a flag can hold blanks, so it goes on up to the next flag.
std::vector<std::string> flags_without_folders(Words words) {
    std::vector<std::string> flags;
    for (const std::string_view word : words) {
        if (word.starts_with('-')) {
            flags.emplace_back(word);
        } else if (!flags.empty() && without_folder(flags.back()) != flags.back()) {
            flags.back().append(" ").append(word);
        }
    }
    for (std::string& flag : flags) {
        for (const std::string_view start : flags_with_paths) {
            if (flag.starts_with(start))
                flag = fmt::format("{}{}", start, without_folder(std::string_view(flag).substr(start.size())));
        }
    }
    return flags;
}

/// Removes the program from the start of a command with no quoting. Only on Windows can it be a path with blanks.
std::string_view take_program(std::string_view& command) {
    command = trim(command);
    const std::size_t extension = command.find(":\\") == 1 ? command.find(".exe") : npos;
    const std::string_view program = command.substr(0, command.find_first_of(" \t", extension == npos ? 0 : extension));
    command.remove_prefix(program.size());
    return program;
}

Run with_whole_command(Run run, std::string_view text) {
    run.whole_command = trim(text);
    return run;
}

}  // namespace

Run run_of(std::string_view program_path, Words arguments, Words rts_flags) {
    std::string_view program = without_folder(program_path);
    if (program.ends_with(".exe")) program.remove_suffix(4);
    Run run{.program = std::string(program),
            .rts_flags = flags_without_folders(rts_flags),
            .arguments = fmt::format("{}", fmt::join(arguments, " "))};
    const std::string flags = run.rts_flags.empty() ? "" : fmt::format(" +RTS {}", fmt::join(run.rts_flags, " "));
    run.command = run.program + flags;
    run.whole_command = fmt::format("{}{}{}{}", program_path, arguments.empty() ? "" : " ", run.arguments, flags);
    return run;
}

Run run_of_argv(Words argv) {
    if (argv.empty()) return {};
    std::vector<std::string_view> arguments;
    std::vector<std::string_view> flags;
    bool for_runtime = false;
    bool ended = false;  // the runtime looks no further than `--` or `--RTS`, and passes only the first on
    for (const std::string_view word : argv.subspan(1)) {
        if (ended || word == "--") {
            ended = true;
            arguments.push_back(word);
        } else if (word == "+RTS" || word == "-RTS" || word == "--RTS") {
            for_runtime = word == "+RTS";
            ended = word == "--RTS";
        } else {
            (for_runtime ? flags : arguments).push_back(word);
        }
    }
    return with_whole_command(run_of(argv.front(), arguments, flags), fmt::format("{}", fmt::join(argv, " ")));
}

Run run_of_job(std::string_view job) {
    std::string_view rest = job;
    const std::string_view program = take_program(rest);
    const std::vector<std::string_view> words = split_words(rest);
    // An argument can be `+RTS` too, so the flags are those after the last.
    const auto mark = std::ranges::find(words.rbegin(), words.rend(), "+RTS");
    if (mark == words.rend()) return with_whole_command(run_of(program, words, {}), job);
    return with_whole_command(run_of(program, {words.begin(), mark.base() - 1}, {mark.base(), words.end()}), job);
}

Run run_of_report(std::string_view command) {
    std::string_view rest = command;
    const std::string_view program = take_program(rest);
    std::vector<std::string_view> words = split_words(rest);
    const auto start = std::ranges::find(words, "+RTS");
    const auto end = std::ranges::find(start, words.end(), "-RTS");
    const std::vector<std::string_view> flags(start, end);  // `+RTS` itself is no flag, and so is dropped
    words.erase(start, end == words.end() ? end : end + 1);
    return with_whole_command(run_of(program, words, flags), command);
}

Run run_of_statistics(std::string_view command) {
    std::vector<std::string> words{""};
    std::size_t flags_start = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < command.size(); ++i) {
        if (command[i] == '\'') {
            quoted = !quoted;
        } else if (quoted || command[i] != ' ') {
            words.back() += !quoted && command[i] == '\\' && i + 1 < command.size() ? command[++i] : command[i];
        } else {
            if (command.substr(0, i).ends_with(" +RTS")) flags_start = words.size();
            words.emplace_back();
        }
    }
    if (flags_start < 2) return {};
    const std::vector<std::string_view> views(words.begin(), words.end());
    return run_of(views.front(), Words(views).subspan(1, flags_start - 2), Words(views).subspan(flags_start));
}

}  // namespace heapscope
