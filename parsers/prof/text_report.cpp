#include "parsers/prof/text_report.h"

#include "parsers/command_line.h"
#include "parsers/grammar.h"
#include "parsers/limits.h"
#include "parsers/prof/tables.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using namespace grammar;

std::string_view next_header_line(Input& input) {
    if (const auto line = input.next_line()) return trim(*line);
    throw Error("line {}: the report ends before its totals, so nothing can be read from it", input.line_number());
}

/// Returns the line with the total time.
std::string_view read_title(std::string_view title_line, Input& input, Run& run) {
    // An argument can hold a line break, so the command runs up to the totals.
    std::string command;
    std::string_view line;
    while (!(line = next_header_line(input)).starts_with("total time")) {
        if (!line.empty()) command.append(" ").append(line);
        limits::line_bytes.enforce(command.size());
    }
    run = run_of_report(command);
    run.date = trim(title_line.substr(0, title_line.find(text_report_title)));
    run.date_is_end = true;
    return line;
}

void read_totals(std::string_view line, Input& input, CallTree& tree) {
    const x3::symbols<Seconds> units{{"us", 1e-6}, {"ms", 1e-3}};
    std::uint64_t interval = 0;
    Seconds unit = 0;
    if (!matches(line,
                 x3::lit("total time") >> '=' >> x3::omit[decimal] >> "secs" >> '(' >> grouped >> "ticks" >> '@' >>
                     natural >> units >> x3::omit[*x3::char_],
                 tree.total.ticks, interval, unit)) {
        throw Error("line {}: expected `total time = 1.00 secs (1000 ticks @ 1000 us)`, as GHC writes it",
                    input.line_number());
    }
    tree.tick = static_cast<double>(interval) * unit;
    while ((line = next_header_line(input)).empty()) {
    }
    if (!matches(line, x3::lit("total alloc") >> '=' >> grouped >> "bytes" >> x3::omit[*x3::char_], tree.total.bytes)) {
        throw Error("line {}: expected `total alloc = 1,000 bytes`, as GHC writes it", input.line_number());
    }
}

}  // namespace

void read_text_report(const std::string& first_line, Input& input, Profile& profile, const ReadOptions& options) {
    const bool has_title = contains(first_line, text_report_title);
    read_totals(has_title ? read_title(first_line, input, profile.run) : trim(first_line), input,
                profile.tree.emplace());
    read_prof_tables(input, profile, options.threads);
}

}  // namespace heapscope
