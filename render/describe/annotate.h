// Lists source lines with what they cost.
#pragma once

#include "analysis/source_lines.h"
#include "render/document/document.h"

namespace heapscope {

/// The `top` hottest lines, each among its neighbours; 0 is all. Throws if there are none.
[[nodiscard]] Document describe_source_lines(const Analysis& run, const SourceLines& found, std::size_t top,
                                             const SourceLookup& sources);

/// One row for each of the hottest lines, without its neighbours.
[[nodiscard]] Table hottest_lines(const SourceLines& found, std::size_t top, const SourceLookup& sources);

/// A few lines from where a span starts.
struct Excerpt {
    std::uint32_t first = 0;
    std::vector<std::string> lines;  // printable; none if the file was not found
};
[[nodiscard]] Excerpt excerpt_of(const SourceSpan& span, std::string_view name, const SourceLookup& sources);

/// The first line of a span, without its indentation. Empty if the file was not found.
[[nodiscard]] std::string code_at(const SourceSpan& span, std::string_view name, const SourceLookup& sources);

}  // namespace heapscope
