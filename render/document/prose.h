// Sentences with names from a profile in them, and values as people read them.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "render/document/document.h"

namespace heapscope {

/// Marks a name for use in prose, shortened if it is very long. Text from a profile enters prose in no other way.
[[nodiscard]] std::string quote_name(std::string_view name);

using Spelling = std::function<std::string(std::string_view)>;
/// Spells the words of some prose one way, and the names in it another.
[[nodiscard]] std::string spell_prose(std::string_view prose, const Spelling& words, const Spelling& name);
[[nodiscard]] std::string plain_prose(std::string_view prose);

/// Printable. Empty for an unknown value.
[[nodiscard]] std::string format_value(const Value& value, Unit unit);

}  // namespace heapscope
