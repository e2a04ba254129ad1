// Fits names into a width by leaving out what says least.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "parsers/model/name.h"

namespace heapscope {

using TextWidth = std::function<double(std::string_view)>;

/// In a terminal's columns.
[[nodiscard]] double width_in_columns(std::string_view text);

/// Printable text, with its end replaced by an ellipsis if it is too wide.
[[nodiscard]] std::string cut_to_width(std::string_view text, double width, const TextWidth& measure);

/// Printable forms of `names` that fit, and differ wherever the names do. Numbers and package versions go first; then a
/// stack loses its outer frames, a qualified name its leading modules, and a path its leading folders.
[[nodiscard]] std::vector<std::string> shorten_names(const std::vector<Name>& names, double width,
                                                     const TextWidth& measure);

}  // namespace heapscope
