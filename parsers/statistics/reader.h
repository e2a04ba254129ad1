// Reads what `+RTS -s`, `-S` and `-t` print, alone or among a program's other output.
#pragma once

#include <optional>

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// Nothing if the input holds no statistics.
[[nodiscard]] std::optional<Profile> read_statistics(Input& input);

}  // namespace heapscope
