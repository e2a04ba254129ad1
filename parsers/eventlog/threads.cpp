#include "parsers/eventlog/threads.h"

#include <algorithm>
#include <numeric>

#include "parsers/limits.h"
#include "parsers/model/thread_state.h"

namespace heapscope {
namespace {

constexpr std::size_t thread_stretches = 128;
constexpr std::size_t most_thread_groups = 2000;
constexpr std::size_t patience_for_labels = 4096;  // in threads
constexpr std::uint32_t highest_thread_number = 1U << 30U;

std::string_view state_after(std::uint16_t status) {
    switch (status) {
        case 6: return thread_state::in_foreign_call;
        case 7:
        case 20: return thread_state::on_mvar;
        case 8: return thread_state::on_thunk;
        case 9:
        case 10: return thread_state::on_io;
        case 11: return thread_state::sleeping;
        case 12: return thread_state::in_stm;
        case 18: return thread_state::throwing;
        default: return thread_state::running;
    }
}

void halve(std::vector<std::int64_t>& counts) {
    for (std::size_t i = 0; i < counts.size(); ++i)
        counts[i] = 2 * i + 1 < counts.size() ? counts[2 * i] + counts[2 * i + 1] : 0;
}

}  // namespace

ThreadCollector::Thread* ThreadCollector::thread_of(std::uint32_t number) {
    if (number < is_counted_.size() && is_counted_[number]) return nullptr;
    limits::threads.enforce(threads_.size());
    return &threads_[number];
}

void ThreadCollector::file_stop(const Stop& stop) {
    Thread* const thread = stop.status != 0 ? thread_of(stop.thread) : nullptr;
    if (thread == nullptr) return;
    if (stop.status != finished_status) {
        running_until_ = std::max(running_until_, stop.time);
        if (stop.time >= thread->last_stop.time) thread->last_stop = stop;
    } else if (std::exchange(thread->finished, stop.time) == unknown) {
        note_if_whole(stop.thread, *thread);
    }
}

void ThreadCollector::add(const Event& event) {
    Cursor fields = event.fields();
    const std::uint32_t number = fields.u32();
    if (event.tag == Tag::StopThread) {
        add_stop(number, fields.u16(), event.nanoseconds);
        return;
    }
    Thread* const thread = thread_of(number);
    if (thread == nullptr) return;
    if (event.tag == Tag::ThreadLabel) {
        thread->group = group_of(fields.rest().substr(0, 200));
    } else if (std::exchange(thread->created, event.nanoseconds) == unknown) {
        note_if_whole(number, *thread);
    }
}

void ThreadCollector::note_if_whole(std::uint32_t number, const Thread& thread) {
    if (thread.created != unknown && thread.finished != unknown) whole_.push_back(number);
    for (; whole_.size() > patience_for_labels && threads_.at(whole_.front()).finished < running_until_;
         whole_.pop_front()) {
        const std::uint32_t oldest = whole_.front();
        count(threads_.at(oldest), false);
        threads_.erase(oldest);
        if (oldest > highest_thread_number) continue;
        if (oldest >= is_counted_.size()) is_counted_.resize(oldest + 1);
        is_counted_[oldest] = true;
    }
}

std::uint32_t ThreadCollector::group_of(std::string_view label) {
    std::string pattern = label_pattern(label);
    if (groups_.size() >= most_thread_groups && patterns_.find(pattern) == no_id) label = pattern = "(other labels)";
    const std::uint32_t group = patterns_.intern(pattern) + 1;
    if (group == groups_.size()) groups_.push_back({std::string(label)});
    if (groups_[group].label != label) groups_[group].label = std::move(pattern);
    return group;
}

std::size_t ThreadCollector::stretch_at(std::uint64_t time) {
    for (; time / stretch_ >= thread_stretches; stretch_ *= 2) {
        for (ThreadGroup& group : groups_) {
            halve(group.started_by);
            halve(group.finished_by);
        }
    }
    return time / stretch_;
}

void ThreadCollector::count(const Thread& thread, bool is_alive) {
    ThreadGroup& group = groups_[thread.group];
    group.started_by.resize(thread_stretches);
    group.finished_by.resize(thread_stretches);
    ++group.started;
    ++group.started_by[stretch_at(thread.created)];
    if (is_alive) {
        ++group.alive;
        ++group.states[std::string(state_after(thread.last_stop.status))];
    } else {
        ++group.finished_by[stretch_at(std::max(thread.created, thread.finished))];
    }
}

ThreadHistory ThreadCollector::finish(std::uint64_t end, bool has_shut_down) {
    for (const Stop& stop : recent_stops_) file_stop(stop);
    for (const auto& [number, thread] : threads_) {
        if (thread.created != unknown)
            count(thread, thread.finished == unknown || (has_shut_down && thread.finished > running_until_));
    }
    const std::size_t used = stretch_at(end) + 1;
    std::erase_if(groups_, [](const ThreadGroup& group) { return group.started == 0; });
    for (ThreadGroup& group : groups_) {
        for (auto* const series : {&group.started_by, &group.finished_by}) {
            series->resize(used);
            std::partial_sum(series->begin(), series->end(), series->begin());
        }
    }
    return {0, from_nanoseconds(stretch_), std::move(groups_)};
}

}  // namespace heapscope
