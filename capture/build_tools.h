// Turns `cabal run` and its kin into the program that they would run.
#pragma once

#include "capture/plan.h"

namespace heapscope {

/// Builds what a cabal command names, in a build folder of its own and with the flags that help a profile, and gives
/// the binary with its arguments. Any other program is given as it is.
[[nodiscard]] Command program_behind(std::vector<std::string> arguments, const Request& request);

}  // namespace heapscope
