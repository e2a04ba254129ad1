// The whole of `summary`: a section for each part that the profile has.
#pragma once

#include "analysis/analysis.h"
#include "analysis/tree/summary.h"
#include "render/document/document.h"

namespace heapscope {

struct SummaryRequest {
    TreeQuery query;  // its `top` and Pareto target hold for the heap too
    std::string calls;
    std::optional<Direction> tree;
    double least_share = 0.01;
    bool phases = false;
};

[[nodiscard]] Document describe_summary(const Analysis& run, const SummaryRequest& request);

}  // namespace heapscope
