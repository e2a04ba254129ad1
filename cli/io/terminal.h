// What the terminal can do, and the progress bar on it.
#pragma once

#include <thread>

#include <unistd.h>

#include "parsers/input/source.h"
#include "render/document/writers.h"

namespace heapscope {

[[nodiscard]] Terminal detect_terminal(int descriptor = STDOUT_FILENO);

/// While it lives, shows `progress` on standard error, if that is a terminal and half a second has passed.
class ProgressBar {
public:
    ProgressBar();

    Progress progress;

private:
    std::jthread drawing_;
};

}  // namespace heapscope
