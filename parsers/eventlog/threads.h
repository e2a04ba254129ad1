// Counts an eventlog's threads by label. Its memory follows the threads that are alive, and not all that ever were.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <deque>
#include <utility>
#include <vector>

#include "parsers/eventlog/event.h"
#include "parsers/model/name_table.h"
#include "parsers/model/runtime.h"

namespace heapscope {

class ThreadCollector {
public:
    /// A third of a large log is these, so most only overwrite the thread's last one.
    void add_stop(std::uint32_t thread, std::uint16_t status, std::uint64_t time) {
        Stop& recent = recent_stops_[thread % recent_stops_.size()];
        if (recent.thread != thread || status == finished_status) [[unlikely]] {
            file_stop(status == finished_status ? Stop{time, thread, status}
                                                : std::exchange(recent, {time, thread, status}));
        } else if (time >= recent.time) {
            recent = {time, thread, status};
        }
    }
    void add(const Event& event);
    /// The runtime ends all threads after its last collection, and those do not count as finished.
    void note_collection(std::uint64_t time) { running_until_ = std::max(running_until_, time); }

    [[nodiscard]] ThreadHistory finish(std::uint64_t end, bool has_shut_down);

private:
    static constexpr std::uint16_t finished_status = 5;
    static constexpr std::uint64_t unknown = UINT64_MAX;

    struct Stop {
        std::uint64_t time;
        std::uint32_t thread;
        std::uint16_t status;  // 0 if there is none
    };

    /// Each capability writes its own buffer, so a thread's events come in any order.
    struct Thread {
        std::uint64_t created = unknown;
        std::uint64_t finished = unknown;
        Stop last_stop{};
        std::uint32_t group = 0;
    };

    void file_stop(const Stop& stop);
    /// Null once it has been counted.
    Thread* thread_of(std::uint32_t number);
    void note_if_whole(std::uint32_t number, const Thread& thread);
    std::uint32_t group_of(std::string_view label);
    void count(const Thread& thread, bool is_alive);
    std::size_t stretch_at(std::uint64_t time);

    std::array<Stop, 1024> recent_stops_{};
    tsl::robin_map<std::uint32_t, Thread, MixedBits> threads_;
    std::deque<std::uint32_t>
        whole_;                     // created and finished; each waits here for a while, since its label may yet come
    std::vector<bool> is_counted_;  // by number
    std::uint64_t running_until_ = 0;

    NameTable patterns_;
    std::vector<ThreadGroup> groups_{
        1};  // the first has no label; until the end, their series are by stretch and not summed
    std::uint64_t stretch_ = 1 << 16;  // in nanoseconds; it doubles as the log goes on
};

}  // namespace heapscope
