// The file that holds a snapshot. docs/retainers.md describes its format.
#pragma once

#include <string>
#include <string_view>

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

[[nodiscard]] bool looks_like_snapshot(std::string_view start);

[[nodiscard]] std::string write_snapshot(const Run& run, const Snapshot& snapshot, const ObjectGraph& graph);

/// A graph with a part missing would blame the wrong holder, so this throws for any damage. `name` is for the errors
/// of unpacking the graph later.
[[nodiscard]] Profile read_snapshot(Input& input, const std::string& name);

/// Adds the checksum that ends a snapshot file.
[[nodiscard]] std::string with_checksum(std::string bytes);

}  // namespace heapscope
