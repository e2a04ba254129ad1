#include "render/text/excerpt.h"

#include "parsers/strings.h"
#include "parsers/unicode.h"

namespace heapscope {
namespace {

constexpr std::uint32_t lines_before = 1;
constexpr std::uint32_t most_lines_after = 8;

/// Haskell's tab stops are eight columns apart.
std::string without_tabs(std::string_view line) {
    std::string text;
    for (const char c : line.substr(0, 1000)) text.append(c == '\t' ? 8 - text.size() % 8 : 1, c == '\t' ? ' ' : c);
    return printable(text);
}

}  // namespace

Excerpt excerpt_of(const SourceSpan& span, std::string_view name, const SourceLookup& sources) {
    const std::vector<std::string>* const lines = sources ? sources(span, name) : nullptr;
    if (lines == nullptr) return {};
    const std::uint32_t line = *span.line();
    std::uint32_t first = line - std::min(lines_before, line - 1);
    std::size_t last =
        std::min<std::size_t>(std::clamp(span.last_line(), line + 1, line + most_lines_after), lines->size());
    while (first < line && (*lines)[first - 1].empty()) ++first;
    while (last > line && (*lines)[last - 1].empty()) --last;
    Excerpt excerpt{first};
    for (std::size_t number = first; number <= last; ++number)
        excerpt.lines.push_back(without_tabs((*lines)[number - 1]));
    return excerpt;
}

std::string code_at(const SourceSpan& span, std::string_view name, const SourceLookup& sources) {
    const Excerpt excerpt = excerpt_of(span, name, sources);
    return excerpt.lines.empty() ? "" : std::string(trim(excerpt.lines[*span.line() - excerpt.first]));
}

}  // namespace heapscope
