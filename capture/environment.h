// Gives RTS flags to a program that takes them only from GHCRTS.
#pragma once

#include "capture/process.h"

namespace heapscope {

/// Starts it with GHCRTS as its first variable, and removes that once the runtime has read it, so that its children are
/// not profiled. It is traced only until then.
[[nodiscard]] pid_t start_with_passing_variable(const Command& command, const std::function<void()>& prepare);

}  // namespace heapscope
