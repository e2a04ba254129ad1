// The words that charts and documents share.
#pragma once

#include <string>
#include <string_view>

#include "parsers/model/profile.h"

namespace heapscope {

/// `cost centre`, `type` and so on.
[[nodiscard]] std::string_view breakdown_words(Breakdown breakdown);
[[nodiscard]] std::string_view clock_words(Clock clock);
[[nodiscard]] std::string capitalised(std::string text);

/// `shop: heap by type`, or `Heap by type` if the program is not known.
[[nodiscard]] std::string title_for(const Run& run, const std::string& subject);
[[nodiscard]] std::string heap_subject(Breakdown breakdown);

/// A name's label, or `312 other bands` for a remainder.
[[nodiscard]] std::string label_of(const Name& name);

}  // namespace heapscope
