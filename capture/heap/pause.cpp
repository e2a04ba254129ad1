#include "capture/heap/pause.h"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <future>
#include <optional>
#include <thread>

#include "capture/proc.h"

namespace heapscope {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

constexpr Address hook_field = 88;           // RtsConfig's gcDoneHook
constexpr Address running_task_field = 952;  // of a Capability
constexpr Address in_haskell_field = 960;

// The kernel's own codes for a system call that it will start again.
constexpr long restart_unless_handled = -514;
constexpr long first_restart_code = -512;
constexpr long last_restart_code = -516;

std::string state_of(pid_t thread) { return proc_stat(thread, 3); }

bool is_on_cpu(pid_t thread) { return state_of(thread) == "R"; }

/// False if the thread has ended.
bool interrupt(const Target& target, pid_t thread) {
    if (ptrace(PTRACE_SEIZE, thread, nullptr, long{PTRACE_O_TRACESYSGOOD}) == 0)
        return ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr) == 0;
    const bool is_refused = errno != ESRCH;
    if (const std::string state = state_of(thread); is_refused && !state.empty() && state != "Z" && state != "X")
        throw tracing_refused(target.process());
    return false;
}

struct Stop {
    pid_t thread = 0;
    int status = 0;
    user_regs_struct registers{};

    [[nodiscard]] long result() const { return static_cast<long>(registers.rax); }
    [[nodiscard]] bool is_at_system_call() const { return status == (SIGTRAP | 0x80); }
    [[nodiscard]] bool is_for_signal() const { return status < 0x80; }
    [[nodiscard]] bool is_our_interrupt() const { return status == (SIGTRAP | PTRACE_EVENT_STOP << 8); }
    [[nodiscard]] bool was_waiting() const {
        return static_cast<long>(registers.orig_rax) >= 0 &&
               (result() == -EINTR || (last_restart_code <= result() && result() <= first_restart_code));
    }
};

/// Of one thread, or of any if that is 0. The stop is only looked at, so a signal is still delivered if we die.
std::optional<Stop> next_stop(pid_t thread, Deadline deadline) {
    for (int tries = 0; std::chrono::steady_clock::now() < deadline; ++tries) {
        siginfo_t event{};
        if (waitid(thread == 0 ? P_ALL : P_PID, static_cast<id_t>(thread), &event,
                   WSTOPPED | WNOHANG | WNOWAIT | __WALL | __WNOTHREAD) != 0)
            break;
        if (event.si_pid == 0) {
            if (tries >= 20) std::this_thread::sleep_for(std::chrono::microseconds(50));
            continue;
        }
        Stop stop{event.si_pid, event.si_status};
        if (ptrace(PTRACE_GETREGS, stop.thread, nullptr, &stop.registers) != 0) break;
        // A few calls, such as epoll_wait, fail when they are interrupted. The program must not notice us.
        if (stop.is_our_interrupt() && stop.was_waiting() && stop.result() == -EINTR)
            ptrace(PTRACE_POKEUSER, stop.thread, offsetof(user_regs_struct, rax), restart_unless_handled);
        return stop;
    }
    return std::nullopt;
}

bool capabilities_are_free(const Target& target) {
    return std::ranges::all_of(target.capabilities(), [&](Address capability) {
        return *target.run().threaded ? target.read(capability + running_task_field) == 0
                                      : target.read<char>(capability + in_haskell_field) == 0;
    });
}

/// Without -threaded, nothing says whether the collector runs, so every thread must be waiting in the kernel.
bool looks_idle(const Target& target, const std::vector<pid_t>& threads) {
    return capabilities_are_free(target) && (*target.run().threaded || std::ranges::none_of(threads, is_on_cpu));
}

bool stop_idle_program(const Target& target, const std::vector<pid_t>& threads, Deadline deadline) {
    std::vector<pid_t> interrupted;
    std::ranges::copy_if(threads, std::back_inserter(interrupted),
                         [&](pid_t thread) { return interrupt(target, thread); });
    bool are_still = true;
    for (const pid_t thread : interrupted) {
        const auto stop = next_stop(thread, deadline + std::chrono::milliseconds(interrupted.size()));
        are_still = are_still && stop && (*target.run().threaded || stop->was_waiting());
    }
    return are_still && threads_of(target.process()) == threads && capabilities_are_free(target);
}

/// Whether the runtime's getPageFaults makes this call. Its buffer lies on the stack, above the address to return to.
bool is_asking_for_page_faults(const Target& target, const Stop& stop) {
    const user_regs_struct& registers = stop.registers;
    if (!stop.is_at_system_call() || registers.orig_rax != SYS_getrusage) return false;
    for (Address slot = registers.rsp; slot < std::min(registers.rsi, registers.rsp + 256); slot += sizeof(Word)) {
        if (target.symbol("getPageFaults").holds(target.read(slot))) return true;
    }
    return false;
}

/// The collector has stopped all Haskell threads itself, so only its own thread needs to be held.
bool stop_after_collection(const Target& target, const std::vector<pid_t>& threads, Deadline deadline) {
    const auto is_traced = [&](pid_t thread) { return is_on_cpu(thread) && interrupt(target, thread); };
    if (std::ranges::count_if(threads, is_traced) == 0) return false;

    const Address hook = target.symbol("rtsConfig").start + hook_field;
    const Address ours = target.symbol("getPageFaults").start;
    if (const Address own = target.read(hook); own != 0 && own != ours)
        throw Error("it has a gcDoneHook of its own, so it can have a snapshot only while it is idle");
    target.write(hook, ours);

    // The runtime may ask at the start of a collection too, when the count is still the same.
    const std::uint64_t collections = target.collections();
    while (const auto stop = next_stop(0, deadline)) {
        if (is_asking_for_page_faults(target, *stop) && target.collections() != collections) {
            target.write(hook, 0);
            return true;
        }
        if (!stop->is_at_system_call() && !stop->is_for_signal() && !stop->is_our_interrupt()) break;  // by Ctrl-Z
        ptrace(PTRACE_SYSCALL, stop->thread, nullptr, long{stop->is_for_signal() ? stop->status : 0});
    }
    return false;
}

bool pause_and_act(const Target& target, const std::function<void()>& action) {
    if (!target.is_running_haskell()) return false;
    const std::vector<pid_t> threads = threads_of(target.process());
    const Deadline deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
    const auto stop = looks_idle(target, threads) ? stop_idle_program : stop_after_collection;
    if (!stop(target, threads, deadline) || !target.is_running_haskell()) return false;
    action();
    return true;
}

}  // namespace

bool while_paused(const Target& target, const std::function<void()>& action) {
    // The kernel lets the program go when the thread that traces it ends, just as it does if we are killed.
    pid_t tracer = 0;
    std::future<bool> has_acted = std::async(std::launch::async, [&] {
        tracer = gettid();
        return pause_and_act(target, action);
    });
    has_acted.wait();
    while (tgkill(getpid(), tracer, 0) == 0) std::this_thread::yield();
    return has_acted.get();
}

}  // namespace heapscope
