#include "parsers/hp/scanner.h"

#include "parsers/grammar.h"
#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using Kind = HpToken::Kind;
using namespace grammar;

std::optional<HpToken> scan_keyword(std::string_view line) {
    HpToken token{};
    Seconds time = 0;
    // Mutator time is a difference of two clocks, and early in a run it can come out a little below zero.
    const bool negative = contains(line, " -");
    const auto sign = x3::omit[-x3::lit('-')];
    if (matches(line, "BEGIN_SAMPLE" >> sign >> decimal, time)) {
        token.kind = Kind::Begin;
    } else if (matches(line, "END_SAMPLE" >> sign >> decimal, time)) {
        token.kind = Kind::End;
    } else if (matches(line, x3::lexeme["MARK" >> blank] >> decimal, time)) {
        token.kind = Kind::Mark;
    } else if (line.starts_with("JOB \"")) {
        token.kind = Kind::Job;
    } else {
        return std::nullopt;
    }
    token.time = negative ? -time : time;
    if (time > (negative ? 1 : limits::plausible_seconds)) token.kind = Kind::Unreadable;
    return token;
}

/// Where two processes write one file, a line of one breaks off and a line of the other goes on from there.
bool is_spliced(std::string_view name) {
    return contains(name, "BEGIN_SAMPLE ") || contains(name, "END_SAMPLE ") ||
           name.find('\0') != std::string_view::npos;
}

/// Nearly every line is a band that was seen before, written just as GHC writes it.
bool scan_known_band(std::string_view& text, const NameTable& names, HpToken& token) {
    constexpr std::size_t usual_name_limit = 1024;
    const std::size_t tab = text.substr(0, usual_name_limit).find('\t');
    if (tab == std::string_view::npos) return false;
    const char* position = text.data() + tab + 1;
    const char* const end = text.data() + text.size();
    std::uint64_t bytes = 0;
    if (!x3::parse(position, end, natural, bytes) || !x3::parse(position, end, x3::lit('\n') | "\r\n")) return false;
    const std::uint32_t name = names.find(text.substr(0, tab));
    if (name == no_id) return false;
    token = {Kind::Band, name, {bytes}};
    text = {position, end};
    return true;
}

}  // namespace

HpToken HpScanner::scan_line(std::string_view line) {
    line = trim_end(line);
    if (line.empty()) return {Kind::Blank};

    // A line with a TAB is a band even if it is named like a keyword. Editors turn the TAB into spaces.
    std::size_t gap = line.rfind('\t');
    std::uint64_t bytes = 0;
    if (gap == std::string_view::npos || !matches(line.substr(gap), natural, bytes)) {
        if (const auto keyword = scan_keyword(trim(line))) return *keyword;
        gap = line.rfind(' ');
        if (gap == std::string_view::npos || !matches(line.substr(gap), natural, bytes) || is_spliced(line))
            return {Kind::Unreadable};
    }
    const std::string_view name = trim(line.substr(0, gap));
    if (name.empty() || is_spliced(name)) return {Kind::Unreadable};
    return {Kind::Band, names_.table.intern(name), {bytes}};
}

HpScanner::Batch HpScanner::scan(std::string_view text) {
    Batch batch{.last_line_open = !text.ends_with('\n')};
    batch.lines.reserve(lines_before_ + lines_before_ / 4);
    while (!text.empty()) {
        HpToken& token = batch.lines.emplace_back();
        if (!scan_known_band(text, names_.table, token)) token = scan_line(take_until(text, '\n'));
    }
    lines_before_ = batch.lines.size();
    batch.names = names_.take_update();
    return batch;
}

}  // namespace heapscope
