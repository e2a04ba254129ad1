// Rich text: sentences in which the names from a profile are marked, so that each writer can set them as code.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "render/document/document.h"

namespace heapscope {

/// Marks a name for use in rich text, shortened if it is very long. Text from a profile enters a sentence in no other
/// way.
[[nodiscard]] std::string quote_name(const Name& name);

/// The same for a line of source.
[[nodiscard]] std::string quote_code(std::string_view line);

using Formatter = std::function<std::string(std::string_view)>;
/// Formats the words one way, and the names in it another.
[[nodiscard]] std::string format_rich_text(std::string_view rich_text, const Formatter& words, const Formatter& name);
[[nodiscard]] std::string plain_text(std::string_view rich_text);

/// The value as it is shown in a column of names.
[[nodiscard]] Name name_of(const Value& value, Unit unit);
/// Printable. Empty for an unknown value.
[[nodiscard]] std::string format_value(const Value& value, Unit unit);

}  // namespace heapscope
