#include "capture/process.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <system_error>

#include "parsers/error.h"

namespace heapscope {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

[[noreturn]] void fail_to_start(const Command& command) {
    throw Error("{}: it cannot be started: {}", command.path, std::generic_category().message(errno));
}

}  // namespace

Command Command::find(std::vector<std::string> arguments) {
    const std::unique_ptr<char, decltype(&g_free)> path(g_find_program_in_path(arguments.front().c_str()), g_free);
    if (!path) {
        const bool is_here = access(arguments.front().c_str(), X_OK) == 0;
        throw Error("{}: there is no such program{}", arguments.front(),
                    is_here ? "; for one in this folder, write ./ before it" : "");
    }
    return {path.get(), std::move(arguments)};
}

pid_t start_process(const Command& command, const std::function<void()>& prepare) {
    std::vector<std::string> arguments = command.arguments;
    std::vector<std::string> environment = command.variables;
    for (char* const* entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
    const std::vector<char*> argument_pointers = c_strings(arguments);
    const std::vector<char*> environment_pointers = c_strings(environment);

    const pid_t process = fork();
    if (process < 0) fail_to_start(command);
    if (process > 0) return process;
    if (prepare) prepare();
    execve(command.path.c_str(), argument_pointers.data(), environment_pointers.data());
    _exit(127);
}

int wait_for(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

Printed run_for_output(const Command& command, const std::function<void()>& prepare) {
    std::array<int, 2> pipe{};
    if (pipe2(pipe.data(), O_CLOEXEC) != 0) fail_to_start(command);
    const pid_t process = start_process(command, [&] {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(pipe[1], STDOUT_FILENO);
        if (prepare) prepare();
    });
    close(pipe[1]);
    Printed printed;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(pipe[0], buffer.data(), buffer.size())) > 0;)
        printed.text.append(buffer.data(), static_cast<std::size_t>(count));
    close(pipe[0]);
    printed.status = wait_for(process);
    return printed;
}

std::string failure_of(int status) {
    if (WIFSIGNALED(status))
        return fmt::format("was killed by signal {} ({})", WTERMSIG(status), g_strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == 0 ? "" : fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace heapscope
