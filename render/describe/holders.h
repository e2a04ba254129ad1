// Tells what keeps memory alive.
#pragma once

#include "analysis/analysis.h"
#include "render/document/document.h"

namespace heapscope {

/// `of` has the patterns that were asked for, if any.
[[nodiscard]] Document describe_holders(const Analysis& run, const Holders& found, const std::vector<std::string>& of);

/// What the heap holds or gained, in a sentence.
[[nodiscard]] std::string holders_verdict(const Holders& found, const std::vector<std::string>& of);

/// Such as `list cells` or a constructor's name, as rich text.
[[nodiscard]] std::string object_words(const Content& content);

/// Its path in the headline, and then its contents and who shares them.
[[nodiscard]] Finding describe_holder(const Holder& holder);

/// Why such a holder usually keeps too much, and the cure.
[[nodiscard]] std::string_view advice_for(Cause cause);

/// In the shape of the `holders` of JSON: as a list, or as the one object.
[[nodiscard]] Value holders_value(std::span<const Holder* const> holders, bool is_one);

/// Empty unless the run is a series of snapshots in which some kinds of objects only gain in number.
[[nodiscard]] Table describe_rising_counts(const Profile& profile);

}  // namespace heapscope
