// Reads the binary eventlog of `+RTS -l`.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

[[nodiscard]] inline bool looks_like_eventlog(std::string_view start) { return start.starts_with("hdrb"); }
[[nodiscard]] Profile read_eventlog(Input& input, const ReadOptions& options);

}  // namespace heapscope
