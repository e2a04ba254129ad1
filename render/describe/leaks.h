// The result of `leaks`.
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/source_lines.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Document describe_leaks(const Analysis& run, const Comparison& comparison, std::size_t top,
                                      const SourceLookup& sources = {});

/// A sentence that says what grows, by how much and since when; then what it is, and what to try.
[[nodiscard]] Finding describe_finding(const RuleResult& result, const Analysis& run, const SourceLookup& sources = {});

[[nodiscard]] std::string leak_headline(const Leak& leak, const Heap& heap);

}  // namespace heapscope
