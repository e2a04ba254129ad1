#include "parsers/hp/header.h"

#include <boost/algorithm/string/replace.hpp>

#include "parsers/command_line.h"
#include "parsers/grammar.h"
#include "parsers/limits.h"
#include "parsers/strings.h"
#include "parsers/unicode.h"

namespace heapscope {
namespace {

using namespace grammar;

/// The text between the first and the last quote of `KEYWORD "..."`. Old versions leave the quotes inside it bare.
std::optional<std::string> field(std::string_view line, const char* keyword) {
    std::string value;
    if (!matches(line, x3::lit(keyword) >> x3::lexeme['"' >> *(x3::char_ - ('"' >> x3::eoi)) >> '"'], value))
        return std::nullopt;
    boost::replace_all(value, "\"\"", "\"");
    return value;
}

std::string_view next_filled_line(Input& input, std::string_view wanted) {
    while (const auto line = input.next_line()) {
        if (!line->empty()) return *line;
    }
    throw Error("line {}: the heap profile ends inside its header, before {}; the program may have only just started",
                input.line_number(), wanted);
}

void expect_unit(Input& input, const char* keyword, std::string_view unit) {
    if (field(next_filled_line(input, keyword), keyword) != unit) {
        throw Error("line {}: expected {} \"{}\", as GHC writes it; the file is cut or was edited", input.line_number(),
                    keyword, unit);
    }
}

}  // namespace

std::string write_hp_header(std::string_view job, std::string_view date, std::string_view mark) {
    const auto escaped = [](std::string_view text) {
        std::string doubled;
        for (const char c : printable(text.substr(0, 1500))) doubled.append(c == '"' ? 2 : 1, c);
        return doubled;
    };
    return fmt::format("JOB \"{}\"\nDATE \"{}{}\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n", escaped(job),
                       escaped(date), mark);
}

bool looks_like_exported_hp(std::string_view start) {
    return contains(start, std::string(export_mark) + "\"\nSAMPLE_UNIT");
}

Profile read_hp_header(Input& input) {
    // An argument can hold a line break, so the job runs up to the line of the date.
    std::string job(trim(next_filled_line(input, "JOB")));
    while (!job.starts_with("JOB")) job = trim(next_filled_line(input, "JOB"));  // a log's own lines, or a code fence
    const std::size_t job_line = input.line_number();
    std::optional<std::string> date;
    while (!date) {
        const std::string_view line = next_filled_line(input, "DATE");
        if (trim(line).starts_with("BEGIN_SAMPLE "))
            throw Error("line {}: the header has no DATE line; the file was edited", input.line_number());
        date = field(line, "DATE");
        if (!date) job.append(" ").append(line);
        limits::line_bytes.enforce(job.size());
    }
    const auto command = field(job, "JOB");
    if (!command) throw Error("line {}: expected JOB \"program\", as GHC writes it; the file was edited", job_line);
    expect_unit(input, "SAMPLE_UNIT", "seconds");
    expect_unit(input, "VALUE_UNIT", "bytes");

    Profile profile{.run = run_of_job(*command), .heap = Heap{}};
    profile.run.date = date->substr(0, std::min(date->find(export_mark), date->find(walk_mark)));
    if (date->ends_with(walk_mark))
        profile.heap = {.breakdown = Breakdown::InfoTable, .clock = Clock::Wall, .is_walked = true};
    return profile;
}

}  // namespace heapscope
