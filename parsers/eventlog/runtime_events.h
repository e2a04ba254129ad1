// Gathers what an eventlog says about memory and garbage collection.
#pragma once

#include <map>
#include <set>

#include "parsers/eventlog/event.h"
#include "parsers/model/runtime.h"

namespace heapscope {

class RuntimeCollector {
public:
    /// False if the event's figures cannot be true.
    bool add(const Event& event);

    /// Nothing if the log has no such events.
    [[nodiscard]] std::optional<Runtime> finish(Seconds end, ThreadHistory threads);

private:
    /// The events of one collection are all posted by the capability that runs it.
    struct Leading {
        std::optional<Seconds> requested;
        Seconds wait = 0;
        Bytes before_returning = 0;
        Collection* last = nullptr;
    };

    bool add_collection(const Event& event, Cursor fields);
    void end_interval(std::uint32_t key, Seconds time, std::deque<Interval>& into);

    void end_collection(const Event& event);

    Runtime runtime_;
    std::deque<Interval> syncs_;       // the nonmoving collector's pauses
    std::set<std::uint16_t> leaders_;  // the capabilities that have posted the statistics of their open collection
    std::map<std::uint16_t, Bytes> allocated_so_far_;  // by capability
    std::map<std::uint32_t, Seconds> open_intervals_;  // by capability or kind; negative once ended
    std::map<std::uint16_t, Leading> leading_;         // by capability
    std::optional<std::uint16_t> oldest_generation_;
    std::size_t merged_pauses_ = 0;
};

}  // namespace heapscope
