// Gathers the rules that fail for one reason, within a run and across a suite.
#pragma once

#include "analysis/compare/suite.h"

namespace heapscope {

struct FailureGroup {
    const JudgedScenario* scenario = nullptr;  // in which it is worst
    const RuleResult* result = nullptr;        // the one that says most
    const Holder* holder = nullptr;
    std::vector<std::pair<const JudgedScenario*, const RuleResult*>> others;

    /// Where it is made, or else the nearest place on its holder's path.
    [[nodiscard]] SourceSpan source() const;
};

/// Of all results that do not pass, gravest first. The suite must outlive them.
[[nodiscard]] std::vector<FailureGroup> group_failures(const JudgedSuite& suite);

}  // namespace heapscope
