// The result of `leaks`.
#pragma once

#include "analysis/leaks/leaks.h"
#include "render/document/document.h"

namespace heapscope {

/// `heap` is what the report was made from; there is none if the profile has nothing to look in.
[[nodiscard]] Document describe_leaks(const Profile& profile, const std::optional<Heap>& heap, const LeakReport& report,
                                      std::size_t top);

/// A sentence that says what grows, by how much and since when; then what it is, and what to try.
[[nodiscard]] Finding describe_leak(const Leak& leak, const Heap& heap);

}  // namespace heapscope
