// The words that charts and documents share.
#pragma once

#include <string>
#include <string_view>

#include "analysis/tree/outline.h"
#include "analysis/tree/prepare.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// `cost centre`, `type` and so on.
[[nodiscard]] std::string_view breakdown_words(Breakdown breakdown);
[[nodiscard]] std::string_view clock_words(Clock clock);

/// `shop: heap by type`, or `Heap by type` if the program is not known.
[[nodiscard]] std::string title_for(const Run& run, std::string subject);
[[nodiscard]] std::string heap_subject(Breakdown breakdown);

/// A band's name, or `312 other bands` for a remainder.
[[nodiscard]] std::string band_label(const Band& band);

/// `time`, `allocation` or `entries`.
[[nodiscard]] std::string_view metric_words(Metric metric);
[[nodiscard]] std::string format_cost(double amount, Metric metric, const CallTree& tree);
/// What the cost centres of a tree stand for under `--by`.
[[nodiscard]] std::string_view centre_noun(std::optional<Breakdown> by);
[[nodiscard]] std::string frame_label(const Frame& frame, const CallTree& tree);
/// Says what a picture of the program's own cost leaves out. Empty if that is nothing.
[[nodiscard]] std::string overhead_note(const std::vector<Overhead>& overheads, Metric metric, const CallTree& tree);

/// The value of `+RTS -i` that would give this run some fifty censuses.
[[nodiscard]] Seconds suggested_interval(const Heap& heap);
/// Says that a heap has too few censuses to show a course, and what to do about it. Empty if it has enough.
[[nodiscard]] std::string census_shortage(const Heap& heap);
/// Says how much of a -hi heap has no name, and why. Empty if that is nothing.
[[nodiscard]] std::string naming_shortage(const Heap& heap);
/// Either of those, or that the profile measures nothing at all.
[[nodiscard]] std::string shortage_of(const Profile& profile);

}  // namespace heapscope
