// Puts the files of one run together.
#pragma once

#include <vector>

#include "parsers/model/profile.h"

namespace heapscope {

/// Each file adds what it knows. Throws, pointing to `diff`, if they plainly come from different runs.
[[nodiscard]] Profile join_run(std::vector<Profile> files);

}  // namespace heapscope
