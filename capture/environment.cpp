#include "capture/environment.h"

#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "capture/probe.h"
#include "capture/proc.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

bool is_reserving_heap(pid_t process) {
    __ptrace_syscall_info call{};
    ptrace(PTRACE_GET_SYSCALL_INFO, process, sizeof call, &call);
    return call.op == PTRACE_SYSCALL_INFO_ENTRY && call.entry.nr == SYS_mmap &&
           call.entry.args[1] >= least_heap_reservation && call.entry.args[2] == PROT_NONE;
}

/// Ours is the first variable. Under another name it means nothing to a child, and uncovers the user's own.
void rename_first_variable(pid_t process) {
    constexpr int environment_start = 50;
    std::fstream memory(proc_path(process, "mem"), std::ios::in | std::ios::out);
    memory.seekp(std::stoll(proc_stat(process, environment_start))) << '_';
}

}  // namespace

pid_t start_with_passing_variable(const Command& command, const std::function<void()>& prepare) {
    const pid_t process = start_process(command, [&] {
        prepare();
        if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(1);
    });
    for (int status = wait_for(process); WIFSTOPPED(status); status = wait_for(process)) {
        if (is_reserving_heap(process)) {
            rename_first_variable(process);
            ptrace(PTRACE_DETACH, process, nullptr, nullptr);
            return process;
        }
        const long signal = (WSTOPSIG(status) & 0x7f) == SIGTRAP ? 0 : WSTOPSIG(status);
        ptrace(PTRACE_SETOPTIONS, process, nullptr, long{PTRACE_O_TRACESYSGOOD});
        ptrace(PTRACE_SYSCALL, process, nullptr, signal);
    }
    throw Error("{}: it did not start. It takes RTS flags only from GHCRTS, which needs ptrace; link it with -rtsopts",
                command.arguments.front());
}

}  // namespace heapscope
