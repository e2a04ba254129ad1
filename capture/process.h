// Starts another program and waits for it.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

namespace heapscope {

struct Command {
    std::string path;                    // of the executable
    std::vector<std::string> arguments;  // from its own name on
    std::vector<std::string> variables;  // as NAME=VALUE; they come before those that it inherits, and so hide them

    /// Looks the program up as a shell would. Throws if there is none.
    [[nodiscard]] static Command find(std::vector<std::string> arguments);
};

/// Runs `prepare` in the new process before the program takes over. It may make only system calls.
[[nodiscard]] pid_t start_process(const Command& command, const std::function<void()>& prepare = {});

/// As waitpid gives it.
[[nodiscard]] int wait_for(pid_t process);

struct Printed {
    int status = 0;
    std::string text;
};
/// Runs it with no input, and collects its standard output.
[[nodiscard]] Printed run_for_output(const Command& command, const std::function<void()>& prepare = {});

/// Such as `exited with status 1`. Empty if it succeeded.
[[nodiscard]] std::string failure_of(int status);

}  // namespace heapscope
