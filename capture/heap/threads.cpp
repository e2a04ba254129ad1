#include "capture/heap/threads.h"

#include <algorithm>

namespace heapscope {
namespace {

struct Blockage {
    std::string_view state;
    bool waits_on_object = false;  // in the heap, which then is all that keeps the thread
    bool is_root = false;
};

/// By the numbers in rts/Constants.h.
Blockage blockage_of(std::uint32_t why) {
    switch (why) {
        case 0:
        case 13: return {thread_state::running, false, true};
        case 1:
        case 14: return {thread_state::on_mvar, true};
        case 2: return {thread_state::on_thunk, true};
        case 3:
        case 4: return {thread_state::on_io, false, true};
        case 5: return {thread_state::sleeping, false, true};
        case 6: return {thread_state::in_stm};
        case 10:
        case 11: return {thread_state::in_foreign_call, false, true};
        case 12: return {thread_state::throwing, true};
        default: refuse_heap("a thread is in no known state");
    }
}

}  // namespace

HaskellThread read_thread(Address address, const Target& target, const MemoryCopy& memory,
                          const RuntimeState& runtime) {
    const bool is_profiled = target.run().profiled;
    const std::uint32_t header = is_profiled ? 3 : 1;
    const Word* const fields = memory.in_heap(address) + header;
    // Later releases widen why_blocked, which moves all that follows by a word. The thread's capability shows which.
    const auto is_capability = [&](Word word) { return std::ranges::count(runtime.capabilities, word) > 0; };
    const bool is_wide = !is_capability(fields[8]);
    const Word* const rest = fields + (is_wide ? 5 : 4);
    if (!is_capability(rest[4])) refuse_heap("a thread has no capability");
    const std::uint32_t label_words = target.ghc() >= GhcVersion{9, 6} ? 1 : 0;

    constexpr std::uint16_t killed = 3;
    const bool has_ended = static_cast<std::uint16_t>(fields[3]) >= killed;
    const Blockage blockage = has_ended ? Blockage{thread_state::finished}
                                        : blockage_of(is_wide ? static_cast<std::uint32_t>(fields[4])
                                                              : static_cast<std::uint16_t>(fields[3] >> 16U));
    HaskellThread thread{
        .number = rest[1],
        .state = blockage.state,
        .is_bound = rest[3] != 0 && !has_ended,
        .words = static_cast<std::uint32_t>(rest + 10 - fields) + header + label_words + (is_profiled ? 1 : 0),
        .pointers = {fields[2], rest[5], rest[6 + label_words], rest[7 + label_words]},
        .link = fields[0],
        .next = fields[1]};
    thread.is_root = blockage.is_root || thread.is_bound;
    if (blockage.waits_on_object) thread.pointers.push_back(rest[0]);

    if (const Address label = rest[6]; label_words > 0 && memory.heap().holds(label)) {
        thread.pointers.push_back(label);
        const Word* const array = memory.in_heap(label) + header;
        thread.label.assign(reinterpret_cast<const char*>(array + 1), std::min<Word>(array[0], longest_label));
    } else if (const auto named = runtime.thread_labels.find(thread.number); named != runtime.thread_labels.end()) {
        thread.label = named->second;
    }
    return thread;
}

}  // namespace heapscope
