// Runs a program under a plan, and sees it to its end.
#pragma once

#include "capture/plan.h"

namespace heapscope {

constexpr std::string_view resident_file_name = "resident.tsv";

struct Supervision {
    std::optional<Seconds> time_limit;
    std::function<void()> every_second;
};

struct Ending {
    std::string failure;  // empty if it succeeded, or ended because it was asked to
    bool was_stopped = false;
};

/// Leaves the runtime's files in `folder`, and the process's resident memory over time.
[[nodiscard]] Ending record_run(Command program, const Build& build, const Plan& plan,
                                const std::filesystem::path& folder, const Supervision& supervision);

}  // namespace heapscope
