// What a thread is doing, in the same words whether an eventlog or a snapshot says so.
#pragma once

#include <string>
#include <string_view>

#include "parsers/strings.h"

namespace heapscope {

namespace thread_state {
constexpr std::string_view running = "running";
constexpr std::string_view finished = "finished";
constexpr std::string_view on_mvar = "blocked on an MVar";
constexpr std::string_view on_thunk = "blocked on a thunk that another thread is forcing";
constexpr std::string_view in_stm = "blocked in STM";
constexpr std::string_view on_io = "waiting for input or output";
constexpr std::string_view sleeping = "sleeping";
constexpr std::string_view in_foreign_call = "in a foreign call";
constexpr std::string_view throwing = "throwing to another thread";
}  // namespace thread_state

/// `worker #` for `worker 17`.
[[nodiscard]] inline std::string label_pattern(std::string_view label) {
    std::string pattern;
    for (const char c : label) {
        if (!is_digit(c) || !pattern.ends_with('#')) pattern += is_digit(c) ? '#' : c;
    }
    return pattern;
}

}  // namespace heapscope
