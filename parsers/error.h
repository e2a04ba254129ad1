// The one exception that users are meant to see.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace heapscope {

/// Its message names the file, the place, the cause and the way out.
class Error : public std::runtime_error {
public:
    template <class... Arguments>
    explicit Error(fmt::format_string<Arguments...> message, Arguments&&... arguments)
        : std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...)) {}
};

/// Runs `action`, and puts the file's name before the message of an Error that it throws.
template <class Action>
auto with_context(std::string_view name, Action action) {
    try {
        return action();
    } catch (const Error& error) {
        throw Error("{}: {}", name, error.what());
    }
}

}  // namespace heapscope
