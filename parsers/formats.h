// Tells a file's format from its content.
#pragma once

#include <optional>

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// Nothing if it is not a profile. Text that was copied through a log or a web page is replaced by its plain form.
/// Throws, naming the missing part, for an excerpt that cannot be read.
[[nodiscard]] std::optional<FileKind> detect_format(Input& input);

/// The same, for a file that is not going to be read: whether it holds any profile, or any part of one.
[[nodiscard]] bool looks_like_profile(Input input);

/// What marks a stored baseline, which `storage/` reads.
constexpr const char* baseline_key = "heapscope_baseline";
[[nodiscard]] bool looks_like_baseline(Input& input);

}  // namespace heapscope
