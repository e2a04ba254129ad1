// Says what a profile lacks, and how to get it.
#pragma once

#include "analysis/heap/figures.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// The value of `+RTS -i` that would give this run some fifty censuses.
[[nodiscard]] Seconds suggested_interval(const Heap& heap);
/// Says that a heap has too few censuses to show a course, and what to do about it. Empty if it has enough.
[[nodiscard]] std::string census_shortage(const Profile& profile);
/// Says how much of a -hi heap has no name, and why. Empty if that is nothing.
[[nodiscard]] std::string naming_shortage(const Heap& heap, const HeapFigures& figures);
/// Either of those, or that the profile measures nothing at all.
[[nodiscard]] std::string shortage_of(const Profile& profile, const HeapFigures& figures);

}  // namespace heapscope
