// What a file says about the run that made it.
#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heapscope {

/// A field is empty when the file does not give it.
struct Run {
    std::string program;  // without its folder
    std::string command;
    std::string arguments;  // those that are not for the runtime
    std::string date;       // local time, as in `Tue Mar  4 09:15 2025`
    bool date_is_end = false;
    std::string ghc_version;
    std::vector<std::string> rts_flags;

    /// The date as seconds, for comparing with another of the same machine.
    [[nodiscard]] std::optional<std::time_t> local_time() const;

    [[nodiscard]] static Run from_command(std::string_view command);
};

}  // namespace heapscope
