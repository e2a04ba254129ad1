// Tells of one rule's result.
#pragma once

#include "analysis/compare/comparison.h"
#include "render/document/document.h"

namespace heapscope {

/// As JSON has it.
[[nodiscard]] std::string rule_name(const RuleResult& result);

/// What it measures, such as `Peak heap`. Rich text.
[[nodiscard]] std::string subject_of(const RuleResult& result);

/// A rule that passes gets its headline and its reason, and no more.
[[nodiscard]] Finding describe_result(const RuleResult& result, const Analysis& run);

}  // namespace heapscope
