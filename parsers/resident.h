// The file in which `record` keeps a process's resident memory over time.
#pragma once

#include <string>

#include "parsers/input/input.h"
#include "parsers/model/profile.h"
#include "parsers/strings.h"

namespace heapscope {

constexpr std::string_view resident_heading = "seconds\tresident_bytes\theap_bytes\toutside_bytes\n";

[[nodiscard]] inline bool looks_like_resident(std::string_view start) {
    return start.starts_with(trim_end(resident_heading));
}

/// `all` counts the pages of files too, such as the program's code.
[[nodiscard]] std::string resident_line(const Resident& reading, Bytes all);

[[nodiscard]] Profile read_resident(Input& input);

}  // namespace heapscope
