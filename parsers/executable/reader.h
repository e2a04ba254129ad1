// Names the bands of +RTS -hi from the program's executable.
#pragma once

#include <set>

#include "parsers/model/profile.h"

namespace heapscope {

/// Gives an info table for each of these addresses that lies in the file. Throws if they are of another executable.
[[nodiscard]] Profile read_executable(const std::string& path, const std::set<std::uint64_t>& addresses);

}  // namespace heapscope
