#include "parsers/model/run.h"

#include <span>

#include "parsers/strings.h"

namespace heapscope {

Run Run::from_command(std::string_view command) {
    Run run;
    run.command = trim(command);
    const auto words = split_words(command);
    if (words.empty()) return run;

    std::string_view program = words.front();
    program.remove_prefix(program.find_last_of("/\\") + 1);
    if (program.ends_with(".exe")) program.remove_suffix(4);
    run.program = program;

    bool for_runtime = false;
    for (const std::string_view word : std::span(words).subspan(1)) {
        if (word == "+RTS" || word == "-RTS" || word == "--RTS") {
            for_runtime = word == "+RTS";
        } else if (for_runtime) {
            run.rts_flags.emplace_back(word);
        } else {
            run.arguments.append(run.arguments.empty() ? "" : " ").append(word);
        }
    }
    return run;
}

std::optional<std::time_t> Run::local_time() const {
    std::tm parts{};
    return strptime(date.c_str(), "%a %b %d %H:%M %Y", &parts) == nullptr ? std::nullopt
                                                                          : std::optional(timegm(&parts));
}

}  // namespace heapscope
