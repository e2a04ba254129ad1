// Which path an output takes, and which it may not.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heapscope {

/// What an output is, as far as that decides which earlier file it may replace.
enum class OutputKind : std::uint8_t { Other, Baseline, HeapProfile };

/// Throws if writing `output` would destroy one of `inputs`, by whatever name or link, or any other profile, baseline
/// or configuration. A baseline may replace only a baseline, and an exported .hp file an earlier export.
void refuse_overwriting(const std::string& output, const std::vector<std::string>& inputs,
                        OutputKind kind = OutputKind::Other);

[[nodiscard]] std::vector<std::string> inputs_of(std::initializer_list<std::vector<std::string>> lists);

/// `app.svg` in the current folder for `logs/app.hp.gz`.
[[nodiscard]] std::string default_output(const std::string& input, std::string_view ending);

}  // namespace heapscope
