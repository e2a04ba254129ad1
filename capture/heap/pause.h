// Holds a program still at a moment when its heap is consistent.
#pragma once

#include <functional>

#include "capture/heap/target.h"

namespace heapscope {

/// Runs `action` while the program is idle or has just collected. False if it was neither for a twentieth of a second.
///
/// There is no breakpoint, which would kill the program if we died. The runtime has a hook that it calls after each
/// collection. That is pointed at one of its own functions, which does nothing but make a system call, and ptrace
/// stops the program there. If we die, the kernel lets it go on, and the hook costs it a microsecond a collection.
[[nodiscard]] bool while_paused(const Target& target, const std::function<void()>& action);

/// Such a program can be paused only while it is idle.
[[nodiscard]] bool has_own_hook(const Target& target);

}  // namespace heapscope
