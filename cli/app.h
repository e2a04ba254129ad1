// The whole program, from its arguments to its exit status.
#pragma once

#include <string>
#include <vector>

namespace heapscope {

/// The first argument is the name that the program was called by.
int run_program(std::vector<std::string> arguments);

}  // namespace heapscope
