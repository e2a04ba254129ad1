// Quotes the source at a span.
#pragma once

#include "analysis/source_lines.h"

namespace heapscope {

/// A few lines from where a span starts.
struct Excerpt {
    std::uint32_t first = 0;
    std::vector<std::string> lines;  // printable; none if the file was not found
};
[[nodiscard]] Excerpt excerpt_of(const SourceSpan& span, std::string_view name, const SourceLookup& sources);

/// The first line of a span, without its indentation. Empty if the file was not found.
[[nodiscard]] std::string code_at(const SourceSpan& span, std::string_view name, const SourceLookup& sources);

}  // namespace heapscope
