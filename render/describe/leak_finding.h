// One leak, told in sentences.
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/source_lines.h"
#include "render/document/document.h"

namespace heapscope {

/// A sentence that says what grows, by how much and since when; then what it is, and what to try. If an earlier finding
/// has described the same holder, this one only refers to it by its number.
[[nodiscard]] Finding describe_finding(const RuleResult& result, const Analysis& run, const SourceLookup& sources = {},
                                       std::optional<std::size_t> holder_told_in = {});

[[nodiscard]] std::string leak_headline(const Leak& leak, const Heap& heap);

}  // namespace heapscope
