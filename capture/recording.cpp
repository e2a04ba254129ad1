#include "capture/recording.h"

#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <fstream>
#include <utility>

#include "capture/environment.h"
#include "capture/pacer.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

/// While it lives, signals wait for us to ask for them, so that none ends us before the program.
class HeldSignals {
public:
    HeldSignals() {
        sigemptyset(&held_);
        for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2})
            sigaddset(&held_, signal);
        pthread_sigmask(SIG_BLOCK, &held_, &before_);
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() {
        while (next(0)) {
        }
        release();
    }

    void release() const { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
    [[nodiscard]] std::optional<siginfo_t> next(long milliseconds) const {
        siginfo_t signal{};
        const timespec patience{0, milliseconds * 1'000'000};
        return sigtimedwait(&held_, &signal, &patience) > 0 ? std::optional(signal) : std::nullopt;
    }

private:
    sigset_t held_{};
    sigset_t before_{};
};

/// Leads the .hp file that an old runtime writes in the working folder into ours, until it has opened that.
class HeapProfileLink {
public:
    HeapProfileLink(const Command& program, const std::filesystem::path& folder)
        : link_(std::filesystem::path(program.arguments.front()).filename().string() + ".hp"),
          target_(std::filesystem::absolute(folder) / (std::string(recorded_stem) + ".hp")) {
        std::error_code error;
        std::filesystem::create_symlink(target_, link_, error);
        if (error == std::errc::file_exists)
            throw Error(
                "{} is in the way: a program from before GHC 9.2 writes its heap profile there. Move or delete it",
                link_.string());
        if (error)
            throw Error("a program from before GHC 9.2 must be able to write in the working folder: {}",
                        error.message());
    }
    HeapProfileLink(const HeapProfileLink&) = delete;
    HeapProfileLink& operator=(const HeapProfileLink&) = delete;
    ~HeapProfileLink() { unlink(link_.c_str()); }

    [[nodiscard]] bool was_followed() const { return access(target_.c_str(), F_OK) == 0; }

private:
    std::filesystem::path link_;
    std::filesystem::path target_;
};

struct Usage {
    Seconds cpu = 0;
    Bytes resident = 0;
    Bytes anonymous = 0;  // of that, what no file backs
};

Usage usage_of(pid_t process) {
    Bytes size = 0;
    Bytes resident = 0;
    Bytes shared = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> size >> resident >> shared;
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
    const Bytes page = sysconf(_SC_PAGESIZE);
    return {static_cast<Seconds>(time.tv_sec) + static_cast<Seconds>(time.tv_nsec) * 1e-9, resident * page,
            (resident - shared) * page};
}

pid_t launch(Command program, const Build& build, const Plan& plan, const HeldSignals& signals) {
    const auto prepare = [&] { signals.release(); };
    if (build.access == FlagAccess::Environment) {
        const char* const own = std::getenv("GHCRTS");  // NOLINT(concurrency-mt-unsafe): nothing sets any
        program.variables.insert(program.variables.begin(),
                                 fmt::format("GHCRTS={} {}", fmt::join(plan.flags, " "), own != nullptr ? own : ""));
        return start_with_passing_variable(program, prepare);
    }
    // They go first, since the runtime stops looking at `--`.
    std::vector<std::string>& arguments = program.arguments;
    arguments.insert(arguments.insert(arguments.begin() + 1, {"+RTS", "-RTS"}) + 1, plan.flags.begin(),
                     plan.flags.end());
    return start_process(program, prepare);
}

/// Only SIGINT lets the runtime finish its files, and a second one kills it, so it gets exactly one first.
void pass_on(const siginfo_t& signal, pid_t process, Ending& ending) {
    const int number = signal.si_signo;
    if (number == SIGCHLD) return;
    const bool asks_to_stop = number == SIGINT || number == SIGTERM || number == SIGHUP;
    const bool is_from_terminal = signal.si_code == SI_KERNEL && number != SIGHUP;  // so the program has it too
    if (!is_from_terminal) kill(process, asks_to_stop && !ending.was_stopped ? SIGINT : number);
    ending.was_stopped = ending.was_stopped || asks_to_stop;
}

}  // namespace

Ending record_run(Command program, const Build& build, const Plan& plan, const std::filesystem::path& folder,
                  const Supervision& supervision) {
    const HeldSignals signals;
    std::optional<HeapProfileLink> link;
    if (plan.writes_hp_here) link.emplace(program, folder);
    const auto started = std::chrono::steady_clock::now();
    const pid_t process = launch(std::move(program), build, plan, signals);
    std::ofstream resident(folder / resident_file_name);
    resident << "seconds\tresident_bytes\n";

    Pacer pacer(process);
    Ending ending;
    Seconds next_sample = 0;
    Seconds next_second = 1;
    constexpr Seconds grace = 30;
    bool was_terminated = false;
    int status = 0;
    while (waitpid(process, &status, WNOHANG) == 0) {
        const Seconds now = std::chrono::duration<Seconds>(std::chrono::steady_clock::now() - started).count();
        const Usage usage = usage_of(process);
        if (plan.is_paced) pacer.adjust(std::min(now, usage.cpu), usage.anonymous);
        if (link && link->was_followed()) link.reset();
        if (now >= next_sample && usage.resident > 0) {
            resident << fmt::format("{:.3f}\t{}\n", now, usage.resident) << std::flush;
            next_sample = now * 1.005;  // a few thousand lines in a week
        }
        if (supervision.every_second && now >= next_second) {
            supervision.every_second();
            next_second = now + 1;
        }
        if (now >= supervision.time_limit.value_or(HUGE_VAL) && !std::exchange(ending.was_stopped, true))
            kill(process, SIGINT);
        // A service may have a handler for SIGINT that does not end it.
        if (now >= supervision.time_limit.value_or(HUGE_VAL) + grace && !std::exchange(was_terminated, true))
            kill(process, SIGTERM);
        if (const auto signal = signals.next(now < 1 ? 5 : 25)) pass_on(*signal, process, ending);
    }
    // Ctrl-C may have ended the program before we saw it.
    while (const auto signal = signals.next(0)) ending.was_stopped = ending.was_stopped || signal->si_signo == SIGINT;
    const bool was_interrupted = WIFSIGNALED(status) ? WTERMSIG(status) == SIGINT : WEXITSTATUS(status) == 128 + SIGINT;
    if (!(ending.was_stopped && was_interrupted)) ending.failure = failure_of(status);
    return ending;
}

}  // namespace heapscope
