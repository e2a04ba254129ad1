// Reads the .hp heap profile that `+RTS -h...` writes.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

[[nodiscard]] bool looks_like_hp(std::string_view start);
[[nodiscard]] Profile read_hp(Input& input, const ReadOptions& options);

}  // namespace heapscope
