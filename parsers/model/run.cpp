#include "parsers/model/run.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace heapscope {

std::optional<std::string> Run::arguments_digest() const {
    // The .hp file of a build without profiling names only the program.
    if (arguments.empty() && rts_flags.empty()) return std::nullopt;
    // Each format quotes in its own way.
    std::string bare = arguments;
    std::erase_if(bare,
                  [](char letter) { return std::string_view(" \t\n\"'\\").find(letter) != std::string_view::npos; });
    return fmt::format("{:02x}", XXH3_64bits(bare.data(), bare.size()) & 0xff);
}

std::optional<std::time_t> Run::timestamp() const {
    for (const char* format : {"%a %b %d %H:%M %Y", "%Y-%m-%d %H:%M UTC"}) {
        if (std::tm parts{}; strptime(date.c_str(), format, &parts) != nullptr) return timegm(&parts);
    }
    return std::nullopt;
}

}  // namespace heapscope
