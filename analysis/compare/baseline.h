// A run that another is held against.
#pragma once

#include "analysis/analysis.h"

namespace heapscope {

/// It is either a profile's analysis or what a baseline file stored of one.
struct Baseline {
    std::shared_ptr<const Measurements> measurements;
    Diagnostics diagnostics;
    std::optional<Analysis> analysis;  // only a picture needs it, and it can be large

    [[nodiscard]] static Baseline of(const Analysis& run) {
        return {run.measurements(), run.profile().diagnostics, run};
    }
};

}  // namespace heapscope
