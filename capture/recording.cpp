#include "capture/recording.h"

#include <fcntl.h>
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
#include "capture/proc.h"
#include "capture/sampler.h"
#include "parsers/error.h"
#include "parsers/resident.h"
#include "parsers/run_folder.h"

namespace heapscope {
namespace {

/// While it lives, signals wait for us to ask for them, so that none ends us before the program.
class HeldSignals {
public:
    HeldSignals() {
        sigemptyset(&held_);
        for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGPIPE})
            sigaddset(&held_, signal);
        struct sigaction on_hang_up{};
        sigaction(SIGHUP, nullptr, &on_hang_up);
        if (on_hang_up.sa_handler != SIG_IGN) sigaddset(&held_, SIGHUP);  // nohup is not to be undone
        pthread_sigmask(SIG_BLOCK, &held_, &before_);
        struct sigaction on_child{};
        on_child.sa_flags = SA_NOCLDSTOP;  // the sampler stops it very often
        sigaction(SIGCHLD, &on_child, nullptr);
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
          target_(std::filesystem::absolute(folder) / recorded_heap_name) {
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

/// It is not reaped, so its number cannot pass to another process. A stop is only one of the sampler's.
bool has_ended(pid_t process) {
    siginfo_t event{};
    if (waitid(P_PID, static_cast<id_t>(process), &event, WEXITED | WNOHANG | WNOWAIT) != 0) return true;
    return event.si_pid != 0 && event.si_code != CLD_TRAPPED && event.si_code != CLD_STOPPED;
}

bool is_in_foreground() {
    const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    if (terminal < 0) return false;
    const bool is_ours = tcgetpgrp(terminal) == getpgrp();
    close(terminal);
    return is_ours;
}

pid_t launch(Command program, const Build& build, const Plan& plan, const HeldSignals& signals, bool is_redirected) {
    // A signal to our whole group, as timeout sends, would kill the program before it could finish its files. Only a
    // program in a terminal's foreground must stay in the group, to keep that terminal.
    const bool leaves_group = !is_in_foreground();
    const auto prepare = [&] {
        if (leaves_group) setpgid(0, 0);
        signals.release();
        if (!is_redirected) return;
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    };
    if (build.access == FlagAccess::Environment) {
        const char* const own = std::getenv("GHCRTS");  // NOLINT(concurrency-mt-unsafe): nothing sets any
        program.variables.insert(program.variables.begin(),
                                 fmt::format("GHCRTS={} {}", fmt::join(plan.flags, " "), own != nullptr ? own : ""));
        return start_with_passing_variable(program, prepare);
    }
    if (plan.flags.empty()) return start_process(program, prepare);
    // They go first, since the runtime stops looking at `--`.
    std::vector<std::string>& arguments = program.arguments;
    arguments.insert(arguments.insert(arguments.begin() + 1, {"+RTS", "-RTS"}) + 1, plan.flags.begin(),
                     plan.flags.end());
    return start_process(program, prepare);
}

/// Only SIGINT lets the runtime finish its files, and a second one kills it, so it gets exactly one first.
class Stopper {
public:
    Stopper(pid_t process, std::function<void()> before_asking)
        : process_(process), before_asking_(std::move(before_asking)) {}

    void pass_on(const siginfo_t& signal, Seconds now) {
        const int number = signal.si_signo;
        if (number == SIGCHLD || number == SIGPIPE) return;
        const bool has_it_too = signal.si_code == SI_KERNEL && number != SIGHUP && getpgid(process_) == getpgrp();
        const bool asks_to_stop = number == SIGINT || number == SIGTERM || number == SIGHUP;
        if (asks_to_stop && !has_asked()) {
            asked_at_ = now;
            if (has_it_too) return;
            const Seconds before = since_boot();
            before_asking_();
            asked_at_ += since_boot() - before;
            kill(process_, SIGINT);
        } else if (!has_it_too && !(asks_to_stop && now < asked_at_ + echo)) {
            kill(process_, number);
        }
    }

    /// A service may have a handler for SIGINT that does not end it.
    void enforce(Seconds time_limit, Seconds now) {
        if (now >= time_limit && !has_asked()) pass_on({.si_signo = SIGINT}, now);
        if (now >= std::max(time_limit, asked_at_) + grace && !std::exchange(was_terminated_, true))
            kill(process_, SIGTERM);
    }

    [[nodiscard]] bool has_asked() const { return asked_at_ >= 0; }

private:
    static constexpr Seconds echo = 1;  // one request can arrive twice: for us, and for our group
    static constexpr Seconds grace = 30;

    pid_t process_;
    std::function<void()> before_asking_;
    Seconds asked_at_ = -1;
    bool was_terminated_ = false;
};

}  // namespace

Ending record_run(const Command& program, const Build& build, const Plan& plan, const std::filesystem::path& folder,
                  const Supervision& supervision) {
    const HeldSignals signals;
    std::optional<HeapProfileLink> link;
    if (plan.writes_hp_here) link.emplace(program, folder);
    const auto started = std::chrono::steady_clock::now();
    const pid_t process = launch(program, build, plan, signals, supervision.is_redirected);
    Sampler sampler(process, program.path, plan, folder);
    std::ofstream resident(folder / resident_file_name);
    resident << resident_heading;

    Pacer pacer(process);
    Stopper stopper(process, [&] { sampler.wind_up(); });
    Seconds next_sample = 0;
    Seconds next_second = 1;

    while (!has_ended(process)) {
        const Seconds now = std::chrono::duration<Seconds>(std::chrono::steady_clock::now() - started).count();
        const Usage usage = usage_of(process);
        if (plan.is_paced) pacer.adjust(std::min(now, usage.cpu), usage.anonymous);
        if (link && link->was_followed()) link.reset();
        if (now >= next_sample && usage.resident > 0) {
            Resident reading = resident_memory_of(process);
            reading.time = now;
            if (reading.heap > 0) resident << resident_line(reading, usage.resident) << std::flush;
            // A few thousand lines in a week, and no more than about a hundredth of the time.
            next_sample = now + std::max({0.01, now / 200, static_cast<double>(usage.resident) * 3e-10});
        }
        if (supervision.every_second && now >= next_second) {
            supervision.every_second();
            next_second = now + 1;
        }
        stopper.enforce(supervision.time_limit.value_or(HUGE_VAL), now);
        if (const auto signal = signals.next(now < 1 ? 5 : 25)) stopper.pass_on(*signal, now);
    }
    const std::string trouble = sampler.finish();
    const int status = wait_for(process);
    // Ctrl-C may have ended the program before we saw it.
    bool was_asked = stopper.has_asked();
    while (const auto signal = signals.next(0)) was_asked = was_asked || signal->si_signo == SIGINT;
    const bool was_interrupted = WIFSIGNALED(status) ? WTERMSIG(status) == SIGINT : WEXITSTATUS(status) == 128 + SIGINT;
    return {was_asked && was_interrupted ? "" : failure_of(status), was_asked, trouble};
}

}  // namespace heapscope
