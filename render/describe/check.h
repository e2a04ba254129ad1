// The result of `check`.
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/compare/suite.h"
#include "render/document/document.h"

namespace heapscope {

/// `pass`, `inconclusive` or `fail`.
[[nodiscard]] std::string_view verdict_word(Verdict verdict);

[[nodiscard]] Document describe_check(const JudgedSuite& suite);

[[nodiscard]] inline Document describe_check(const Analysis& run, const Comparison& comparison) {
    return describe_check(JudgedSuite{{{.runs = {run}, .comparison = comparison}}});
}

}  // namespace heapscope
