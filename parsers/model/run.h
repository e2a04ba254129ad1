// What a file says about the run that made it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heapscope {

/// A field is empty when the file does not give it.
struct Run {
    std::string program;  // without its folder
    std::string command;
    std::string date;
    std::string ghc_version;
    std::vector<std::string> rts_flags;

    [[nodiscard]] static Run from_command(std::string_view command);
};

}  // namespace heapscope
