// What a file says about the run that made it.
#pragma once

#include <algorithm>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heapscope {

/// A field is empty when the file does not give it.
struct Run {
    std::string program;                 // without its folder
    std::vector<std::string> rts_flags;  // any file in them is without its folder too
    std::string command;                 // what outputs show: the two above

    // These can hold passwords, and are shown only when users ask for them.
    std::string arguments;  // those that are not for the runtime
    std::string whole_command;

    std::string date;  // local time, as in `Tue Mar  4 09:15 2025`, or `2025-03-04 08:15 UTC`
    bool date_is_end = false;
    std::string ghc_version;
    bool profiled = false;  // known to be built with -prof
    std::optional<bool> threaded;

    [[nodiscard]] bool has_flag(std::string_view start) const {
        return std::ranges::any_of(rts_flags, [start](std::string_view flag) { return flag.starts_with(start); });
    }

    /// Enough to tell most changes of the arguments, and too little to guess them by. Nothing if they are not known.
    [[nodiscard]] std::optional<std::string> arguments_digest() const;

    /// The date as seconds, taken as if its time zone were UTC.
    [[nodiscard]] std::optional<std::time_t> timestamp() const;
};

}  // namespace heapscope
