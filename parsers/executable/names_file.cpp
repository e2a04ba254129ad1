#include "parsers/executable/names_file.h"

#include <charconv>

#include "parsers/error.h"
#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::string_view names_heading = "heapscope-names\t";
constexpr std::string_view names_format = "1";

std::string as_field(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\n'; }, ' ');
    return text;
}

}  // namespace

bool looks_like_names(std::string_view start) { return start.starts_with(names_heading); }

std::string write_names(const Profile& executable) {
    std::string text =
        fmt::format("{}{}\t{}\n", names_heading, names_format, executable.run.profiled ? "profiled" : "plain");
    for (const auto& [address, table] : executable.info_tables)
        text += fmt::format("{:x}\t{}\t{}\t{}\t{}\t{}\n", address, table.closure_type, as_field(table.label),
                            as_field(table.module), as_field(table.package), as_field(table.source.text()));
    return text;
}

Profile read_names(Input& input) {
    std::string_view heading = input.next_line().value_or(names_heading).substr(names_heading.size() - 1);
    take_until(heading, '\t');
    if (take_until(heading, '\t') != names_format)
        throw Error("these names were saved by a later heapscope, so upgrade");
    Profile profile{.format = FileKind::Executable, .run = {.profiled = heading == "profiled"}};
    while (auto line = input.next_line()) {
        limits::bands.enforce(profile.info_tables.size());
        limits::all_name_bytes.enforce(input.offset());
        const auto field = [&] { return std::string(take_until(*line, '\t')); };
        const std::string number = field();
        std::uint64_t address = 0;
        const bool is_number =
            std::from_chars(number.data(), number.data() + number.size(), address, 16).ec == std::errc{};
        if (!is_number || line->empty() || input.line_was_open()) {
            profile.diagnostics.damage(fmt::format("line {} is damaged, so a band has no name", input.line_number()));
            continue;
        }
        profile.info_tables[address] = {.closure_type = field(), .label = field(), .module = field()};
        profile.info_tables[address].package = field();
        profile.info_tables[address].source = field();
    }
    return profile;
}

}  // namespace heapscope
