// Chooses the RTS flags that give the most telling profile of a build.
#pragma once

#include <filesystem>
#include <optional>

#include "capture/probe.h"
#include "parsers/model/breakdown.h"
#include "parsers/model/units.h"

namespace heapscope {

constexpr Bytes usual_census_allocation = 16 << 20;

struct Request {
    std::optional<Breakdown> breakdown;
    bool time_only = false;
    bool no_snapshots = false;
    std::optional<Bytes> census_every;  // of allocation, in place of the clock
};

struct Plan {
    std::vector<std::string> flags;
    bool is_paced = false;        // its interval between censuses can be changed as it runs
    bool writes_hp_here = false;  // an old runtime writes its .hp file only into the working folder
    bool takes_snapshots = false;
    bool takes_censuses = false;          // in the same way, since the runtime will not
    std::vector<std::string> shortfalls;  // what this build cannot give, and the flag to add
};

/// Throws, with the flag to add, if the build cannot give what is asked for or anything at all.
[[nodiscard]] Plan plan_run(const Command& program, const Build& build, const Request& request,
                            const std::filesystem::path& folder);

}  // namespace heapscope
