#include "cli/options/choice.h"

#include "parsers/quantity.h"
#include "parsers/strings.h"

namespace heapscope {

CLI::Option* add_list(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                      const std::string& type, const std::string& help) {
    return command.add_option(flag, values, help)->type_name(type)->allow_extra_args(false);
}

void add_top(CLI::App& command, std::optional<std::size_t>& top, const std::string& help) {
    const auto parse = [](const std::string& text) {
        return is_number(text) && text.size() < 10 ? std::optional(std::stoul(text)) : std::nullopt;
    };
    add_parsed(command, "--top", top, parse, "a count, or 0 for all", help + "; 0 is all")->type_name("N");
}

CLI::Option* add_percent(CLI::App& command, const std::string& flag, double& share, const std::string& help) {
    const auto parse = [](const std::string& text) {
        const auto value = parse_share(text.ends_with('%') ? text : text + "%");
        return value && *value > 0 && *value <= 1 ? value : std::nullopt;
    };
    return add_parsed(command, flag, share, parse, "a percentage above 0 and up to 100", help)->type_name("PERCENT");
}

}  // namespace heapscope
