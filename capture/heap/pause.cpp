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

constexpr std::chrono::milliseconds patience_for_a_stop{500};
constexpr std::chrono::milliseconds patience_for_a_collection{50};

// The kernel's own codes for a system call that it will start again.
constexpr long restart_unless_handled = -514;
constexpr long first_restart_code = -512;
constexpr long last_restart_code = -516;

/// The file of the thread alone, since that of the process sums over all threads.
std::string state_of(pid_t thread) { return proc_stat(thread, 3, fmt::format("task/{}/stat", thread)); }

bool is_on_cpu(pid_t thread) { return state_of(thread) == "R"; }

/// False if the thread has ended.
bool interrupt(const Target& target, pid_t thread) {
    // Without this option, a stop at a system call would become a real SIGTRAP when we end.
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
        // A few calls, such as epoll_wait, fail at any stop. Now they do so only for a signal that has a handler.
        if (!stop.is_at_system_call() && stop.was_waiting() && stop.result() == -EINTR)
            ptrace(PTRACE_POKEUSER, stop.thread, offsetof(user_regs_struct, rax), restart_unless_handled);
        return stop;
    }
    return std::nullopt;
}

/// The first stop of each of these threads, or nothing for one that ended or took too long.
std::vector<std::optional<Stop>> stop_threads(const Target& target, const std::vector<pid_t>& threads) {
    std::vector<std::optional<Stop>> stops;
    for (const pid_t thread : threads) {
        if (interrupt(target, thread))
            stops.push_back(next_stop(thread, std::chrono::steady_clock::now() + patience_for_a_stop));
    }
    return stops;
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

void remove_hook(const Target& target) {
    const Address hook = target.symbol("rtsConfig").start + hook_field;
    if (target.read(hook) == target.symbol("getPageFaults").start) target.write(hook, 0);
}

bool stop_idle_program(const Target& target, const std::vector<pid_t>& threads) {
    const auto is_still = [&](const std::optional<Stop>& stop) {
        return stop && (*target.run().threaded || stop->was_waiting());
    };
    return std::ranges::all_of(stop_threads(target, threads), is_still) && threads_of(target.process()) == threads &&
           capabilities_are_free(target);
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

/// The collector has stopped all Haskell threads itself, so the threads that sleep can be left alone.
bool stop_after_collection(const Target& target, const std::vector<pid_t>& threads) {
    if (has_own_hook(target)) return false;
    std::vector<pid_t> traced;
    std::vector<pid_t> others;
    for (const pid_t thread : threads) (is_on_cpu(thread) ? traced : others).push_back(thread);
    const auto first_stops = stop_threads(target, traced);
    if (first_stops.empty() || !std::ranges::all_of(first_stops, &std::optional<Stop>::has_value)) return false;
    if (const Address hook = target.symbol("rtsConfig").start + hook_field; target.read(hook) == 0)
        target.write(hook, target.symbol("getPageFaults").start);

    // The runtime may ask at the start of a collection too, when the count is still the same.
    const std::uint64_t collections = target.collections();
    const Deadline deadline = std::chrono::steady_clock::now() + patience_for_a_collection;
    while (const auto stop = next_stop(0, deadline)) {
        if (is_asking_for_page_faults(target, *stop) && target.collections() != collections) {
            // The nonmoving collector's marker would go on changing the runtime's lists.
            for (const pid_t thread : traced) {
                if (thread != stop->thread && ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr) == 0)
                    next_stop(thread, deadline + patience_for_a_stop);
            }
            std::erase_if(others, [](pid_t thread) { return !is_on_cpu(thread); });
            stop_threads(target, others);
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
    const auto stop = looks_idle(target, threads) ? stop_idle_program : stop_after_collection;
    if (!stop(target, threads) || !target.is_running_haskell()) return false;
    remove_hook(target);
    action();
    return true;
}

}  // namespace

bool has_own_hook(const Target& target) {
    const Address hook = target.read(target.symbol("rtsConfig").start + hook_field);
    return hook != 0 && hook != target.symbol("getPageFaults").start;
}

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
