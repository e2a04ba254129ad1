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
    if (matches(line, "BEGIN_SAMPLE" >> decimal, time)) {
        token.kind = Kind::Begin;
    } else if (matches(line, "END_SAMPLE" >> decimal, time)) {
        token.kind = Kind::End;
    } else if (matches(line, x3::lexeme["MARK" >> blank] >> decimal, time)) {
        token.kind = Kind::Mark;
    } else if (line.starts_with("JOB \"")) {
        token.kind = Kind::Job;
    } else {
        return std::nullopt;
    }
    token.time = time;
    if (time > limits::plausible_seconds) token.kind = Kind::Unreadable;
    return token;
}

/// Where two processes write one file, a line of one breaks off and a line of the other goes on from there.
bool is_spliced(std::string_view name) {
    return contains(name, "BEGIN_SAMPLE ") || contains(name, "END_SAMPLE ") ||
           name.find('\0') != std::string_view::npos;
}

}  // namespace

/// Censuses list their bands in much the same order, so most lines need one comparison and no search.
bool HpScanner::scan_expected_band(std::string_view& text, HpToken& token) const {
    const std::uint32_t expected = previous_ == no_id ? no_id : successors_[previous_];
    if (expected == no_id) return false;
    const std::string_view name = names_.table[expected];
    if (!text.starts_with(name)) return false;
    const char* position = text.data() + name.size();
    const char* const end = text.data() + text.size();
    std::uint64_t bytes = 0;
    if (!x3::parse(position, end, '\t' >> natural >> -x3::lit('\r') >> '\n', bytes)) return false;
    token = {Kind::Band, expected, {bytes}};
    text = {position, end};
    return true;
}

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
    const std::uint32_t known = names_.table.size();
    const std::string_view name = trim(line.substr(0, gap));
    const std::uint32_t id = names_.table.intern(name);
    if (id == known) {
        successors_.push_back(no_id);
        spliced_.push_back(name.empty() || is_spliced(name));
    }
    if (spliced_[id]) return {Kind::Unreadable};
    if (previous_ != no_id) successors_[previous_] = id;
    return {Kind::Band, id, {bytes}};
}

HpScanner::Batch HpScanner::scan(std::string_view text) {
    Batch batch{.last_line_open = !text.ends_with('\n')};
    batch.lines.reserve(lines_before_ + lines_before_ / 4);
    while (!text.empty()) {
        HpToken& token = batch.lines.emplace_back();
        if (!scan_expected_band(text, token)) token = scan_line(take_until(text, '\n'));
        if (token.kind == Kind::Band) previous_ = token.name;
    }
    lines_before_ = batch.lines.size();
    batch.names = names_.take_update();
    return batch;
}

}  // namespace heapscope
