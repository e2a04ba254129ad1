#include "capture/heap/snapshot.h"

#include <ctime>
#include <fstream>
#include <thread>

#include "capture/heap/pause.h"
#include "capture/heap/walk.h"

namespace heapscope {
namespace {

/// If the copy takes the last of the machine's memory, the kernel must end us and not the program.
class FirstToBeKilled {
public:
    FirstToBeKilled() {
        std::ifstream(path) >> before_;
        std::ofstream(path) << 1000;
    }
    FirstToBeKilled(const FirstToBeKilled&) = delete;
    FirstToBeKilled& operator=(const FirstToBeKilled&) = delete;
    ~FirstToBeKilled() { std::ofstream(path) << before_; }  // programs that we start later would inherit it

private:
    static constexpr const char* path = "/proc/self/oom_score_adj";
    int before_ = 0;
};

}  // namespace

Seconds since_boot() {
    timespec time{};
    clock_gettime(CLOCK_BOOTTIME, &time);
    return static_cast<Seconds>(time.tv_sec) + static_cast<Seconds>(time.tv_nsec) * 1e-9;
}

std::optional<Capture> take_snapshot(Target& target, Seconds patience) {
    const FirstToBeKilled sacrifice;
    std::optional<MemoryCopy> memory;
    RuntimeState runtime;
    Seconds paused_at = 0;
    const auto copy = [&] {
        paused_at = since_boot();
        runtime = read_runtime_state(target);
        memory.emplace(target);
    };
    for (const Seconds deadline = since_boot() + patience; !while_paused(target, copy);) {
        if (since_boot() >= deadline) return std::nullopt;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    const Seconds pause = since_boot() - paused_at;
    Capture capture{walk_heap(target, *memory, runtime), pause};
    Snapshot& snapshot = capture.walk.snapshot;
    snapshot.process =
        static_cast<std::uint64_t>(target.start_time() * 1000) << 22U ^ static_cast<std::uint64_t>(target.process());
    snapshot.time = std::max(0.0, paused_at - target.start_time());
    snapshot.collections = runtime.collections;
    return capture;
}

}  // namespace heapscope
