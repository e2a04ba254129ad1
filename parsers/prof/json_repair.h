// Makes valid JSON of the lines in which GHC does not write it.
#pragma once

#include <string>
#include <string_view>

namespace heapscope {

/// `head` is the part of a -pj report before its tree. GHC's keys, order and spacing are fixed, which shows where
/// each string ends. Lines that are valid, or that another tool has laid out anew, come back unchanged.
[[nodiscard]] std::string repair_json_head(std::string_view head);

/// Undoes the reading of a Windows path's `\t` or `\n` as an escape. GHC 8 did not escape paths.
[[nodiscard]] std::string restore_backslashes(std::string_view path);

}  // namespace heapscope
