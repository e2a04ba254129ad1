// Reads what `+RTS -s`, `-S` and `-t` print, alone or among a program's other output.
#pragma once

#include <optional>

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// Whether the text has any of the words that only these lines have.
[[nodiscard]] bool mentions_statistics(std::string_view text);

/// Nothing if the input holds no statistics.
[[nodiscard]] std::optional<Profile> read_statistics(Input& input);

}  // namespace heapscope
