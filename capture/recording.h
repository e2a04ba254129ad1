// Runs a program under a plan, and sees it to its end.
#pragma once

#include "capture/plan.h"

namespace heapscope {

struct Supervision {
    std::optional<Seconds> time_limit;
    std::function<void()> every_second;
    bool is_redirected = false;  // it gets no input, and its output goes to standard error
};

struct Ending {
    std::string failure;  // of the program; empty if it succeeded, or ended because it was asked to
    bool was_stopped = false;
    std::string snapshot_trouble;  // why they stopped, if they did
};

/// Leaves the runtime's files in `folder`, with snapshots and the process's resident memory over time.
[[nodiscard]] Ending record_run(const Command& program, const Build& build, const Plan& plan,
                                const std::filesystem::path& folder, const Supervision& supervision);

}  // namespace heapscope
