// Runs a program under a plan, and sees it to its end.
#pragma once

#include "capture/plan.h"

namespace heapscope {

constexpr std::string_view resident_file_name = "resident.tsv";

struct Supervision {
    std::optional<Seconds> time_limit;
    std::function<void()> every_second;
};

/// Leaves the runtime's files in `folder`, and the process's resident memory over time. Says how the program failed,
/// or nothing if it succeeded or ended because it was asked to.
[[nodiscard]] std::string record_run(Command program, const Build& build, const Plan& plan,
                                     const std::filesystem::path& folder, const Supervision& supervision);

}  // namespace heapscope
