// The result of `check`.
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/compare/suite.h"
#include "render/document/document.h"

namespace heapscope {

/// `pass`, `inconclusive` or `fail`.
[[nodiscard]] std::string_view verdict_word(Verdict verdict);

/// What a reader should know beside the verdict, such as that a scenario is new.
[[nodiscard]] std::vector<std::string> check_remarks(const JudgedSuite& suite);

[[nodiscard]] Document describe_check(const JudgedSuite& suite);

[[nodiscard]] inline Document describe_check(const Analysis& run, const Comparison& comparison) {
    return describe_check(JudgedSuite{{{.runs = {run}, .comparison = comparison}}});
}

}  // namespace heapscope
