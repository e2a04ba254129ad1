// The stretches of a run between its markers.
#pragma once

#include "parsers/model/profile.h"

namespace heapscope {

struct Phase {
    std::string marker;  // that it starts at; empty for the stretch before the first
    Seconds start = 0;
    Seconds length = 0;
    std::optional<double> allocated;
    std::optional<Seconds> paused;
    std::optional<Bytes> peak;  // of its censuses, or else of the live bytes
};

struct Phases {
    std::vector<Phase> longest;  // in order of time
    std::size_t rest_count = 0;
    Phase rest;
};

/// Throws if the profile has no markers.
[[nodiscard]] Phases phases_of(const Profile& profile, std::size_t top);

}  // namespace heapscope
