// Usage: heapscope_manuals FOLDER
// Writes the man page, the shell completions and the command reference, all from the command line's own definitions.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>

#include "cli/commands/commands.h"
#include "cli/io/output_file.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

struct Flag {
    std::vector<std::string> names;  // with their dashes
    std::string value;               // its placeholder; empty for a switch
    std::string help;

    /// Separated by spaces, if the value is one of a few words.
    [[nodiscard]] std::string choices() const {
        return contains(value, "|") ? CLI::detail::find_and_replace(value, "|", " ") : "";
    }
    [[nodiscard]] bool takes_path() const { return value == "FILE" || value == "FOLDER"; }
    [[nodiscard]] std::string usage() const {
        return fmt::format("{}{}{}", fmt::join(names, ", "), value.empty() ? "" : " ", value);
    }
};

struct Command {
    std::string name;
    std::string help;
    std::string footer;
    std::vector<Flag> flags;
};

std::vector<Command> commands_of(const CLI::App& app) {
    std::vector<Command> commands;
    for (const CLI::App* source : app.get_subcommands({})) {
        Command& command = commands.emplace_back(
            Command{source->get_name(), source->get_description(), std::string(trim(source->get_footer()))});
        for (const CLI::Option* option : source->get_options()) {
            if (option == source->get_help_ptr() || !option->nonpositional()) continue;
            Flag& flag = command.flags.emplace_back(
                Flag{.value = option->get_items_expected_max() == 0 ? "" : option->get_type_name(),
                     .help = option->get_description()});
            for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
            for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
        }
    }
    return commands;
}

std::string escaping(std::string_view text, std::string_view specials) {
    std::string result;
    for (const char c : text) result.append(contains(specials, {&c, 1}) ? "\\" : "").append(1, c);
    return result;
}

std::string in_single_quotes(const std::string& text) {
    return "'" + CLI::detail::find_and_replace(text, "'", R"('\'')") + "'";
}

std::string man_page(const CLI::App& app, const std::vector<Command>& commands) {
    const auto roff = [](std::string_view text) { return "\\&" + escaping(text, "\\-"); };
    std::string page = fmt::format(
        ".TH HEAPSCOPE 1 \"\" \"{}\"\n.SH NAME\nheapscope \\- charts, summaries and leak checks for GHC profiles\n.SH "
        "SYNOPSIS\n.B heapscope\n[\\fICOMMAND\\fR] \\fIFILE\\fR... [\\fIOPTION\\fR...]\n.SH "
        "DESCRIPTION\n{}\n.PP\n.nf\n{}\n.fi\n.SH COMMANDS\n",
        app.version(), roff(app.get_description()), roff(app.get_footer()));
    for (const Command& command : commands) {
        page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.help));
        for (const Flag& flag : command.flags)
            page += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(flag.usage()), roff(flag.help));
        page += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command.footer));
    }
    return page + ".SH SEE ALSO\nThe manual, in share/doc/heapscope under the installation's prefix.\n";
}

std::string bash_completion(const std::vector<Command>& commands) {
    std::string values;
    std::string flags;
    std::vector<std::string> names;
    for (const Command& command : commands) {
        std::vector<std::string> all{"--help"};
        for (const Flag& flag : command.flags) {
            all.insert(all.end(), flag.names.begin(), flag.names.end());
            if (!flag.choices().empty())
                values += fmt::format("    '{} {}') words='{}' ;;\n", command.name, flag.names.front(), flag.choices());
        }
        flags += fmt::format("      {}) words='{}' ;;\n", command.name, fmt::join(all, " "));
        names.push_back(command.name);
    }
    return fmt::format(R"(_heapscope() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  ((COMP_CWORD > 1)) || words='{} --help --version'
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}  esac
  if [[ $current == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _heapscope heapscope
)",
                       fmt::join(names, " "), values, flags);
}

std::string zsh_completion(const std::vector<Command>& commands) {
    std::string listing;
    std::string cases;
    for (const Command& command : commands) {
        listing += fmt::format("  {}\n", in_single_quotes(command.name + ":" + command.help));
        cases += fmt::format("  {}) _arguments", command.name);
        for (const Flag& flag : command.flags) {
            const std::string words = flag.choices().empty() ? " " : "(" + flag.choices() + ")";
            const std::string action = flag.takes_path() ? "_files" : words;
            for (const std::string& name : flag.names)
                cases += " \\\n    " + in_single_quotes(fmt::format("*{}[{}]{}", name, escaping(flag.help, "[]"),
                                                                    flag.value.empty() ? "" : ":value:" + action));
        }
        cases += " '*:file:_files' ;;\n";
    }
    return fmt::format(
        "#compdef heapscope\nlocal -a names=(\n{})\nif ((CURRENT == 2)); then\n  _describe command names || _files\n  "
        "return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n{}  *) _files ;;\nesac\n",
        listing, cases);
}

std::string fish_completion(const std::vector<Command>& commands) {
    std::string script;
    for (const Command& command : commands) {
        script += fmt::format("complete -c heapscope -n __fish_use_subcommand -a {} -d {}\n", command.name,
                              in_single_quotes(command.help));
        for (const Flag& flag : command.flags) {
            script += fmt::format("complete -c heapscope -n '__fish_seen_subcommand_from {}'", command.name);
            for (const std::string& name : flag.names)
                script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
            if (!flag.value.empty()) script += flag.takes_path() ? " -r" : " -x -a " + in_single_quotes(flag.choices());
            script += " -d " + in_single_quotes(flag.help) + "\n";
        }
    }
    return script;
}

/// An option that several commands have is described once.
std::string reference(const std::vector<Command>& commands) {
    const auto row = [](const Flag& flag) {
        return fmt::format("| `{}` | {} |", escaping(flag.usage(), "|"), escaping(flag.help, "|<*$"));
    };
    std::vector<std::string> rows;
    std::map<std::string, std::vector<std::string>> users;
    for (const Command& command : commands) {
        for (const Flag& flag : command.flags) {
            if (users[row(flag)].empty()) rows.push_back(row(flag));
            users[row(flag)].push_back(command.name);
        }
    }
    const auto is_shared = [&](const std::string& text) { return users[text].size() > 2; };
    std::string page =
        "# Commands\n\n<!-- Made from the command line's definitions by scripts/make-docs. -->\n\n[Working with "
        "profiles](profiles.md) explains files, patterns and windows.\n\n## Shared options\n\n| Option | KindInfo | "
        "Commands |\n|---|---|---|\n";
    for (const std::string& text : rows) {
        if (is_shared(text))
            page += fmt::format(
                "{} {} |\n", text,
                users[text].size() + 1 == commands.size() ? "all" : fmt::format("{}", fmt::join(users[text], ", ")));
    }
    for (const Command& command : commands) {
        page += fmt::format("\n## {}\n\n{}.\n\n{}", command.name, command.help,
                            command.flags.empty() ? "" : "| Option | KindInfo |\n|---|---|\n");
        for (const Flag& flag : command.flags) page += is_shared(row(flag)) ? "" : row(flag) + "\n";
        page += fmt::format("{}```text\n{}\n```\n", command.flags.empty() ? "" : "\n", command.footer);
    }
    return page;
}

}  // namespace
}  // namespace heapscope

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure may as well end it
    using namespace heapscope;
    if (argc != 2) return 2;
    CLI::App app;
    Status status = Status::Done;
    add_commands(app, status);
    const std::vector<Command> commands = commands_of(app);
    const std::filesystem::path folder = argv[1];
    std::filesystem::create_directories(folder);
    write_output(folder / "heapscope.1", man_page(app, commands));
    write_output(folder / "heapscope.bash", bash_completion(commands));
    write_output(folder / "_heapscope", zsh_completion(commands));
    write_output(folder / "heapscope.fish", fish_completion(commands));
    write_output(folder / "commands.md", reference(commands));
    return 0;
}
