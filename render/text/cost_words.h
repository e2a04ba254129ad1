// The words for the costs and frames of a call tree.
#pragma once

#include "analysis/tree/frames.h"
#include "analysis/tree/overheads.h"
#include "parsers/model/breakdown.h"

namespace heapscope {

/// `time`, `allocation` or `entries`.
[[nodiscard]] std::string_view metric_words(Metric metric);
[[nodiscard]] std::string format_cost(double amount, Metric metric, const CallTree& tree);
/// What the cost centres of a tree stand for under `--by`.
[[nodiscard]] std::string_view centre_noun(std::optional<Breakdown> by);
[[nodiscard]] std::string frame_label(const Frame& frame, const CallTree& tree);
/// Says what a picture of the program's own cost leaves out. Empty if that is nothing.
[[nodiscard]] std::string overhead_note(const std::vector<Overhead>& overheads, Metric metric, const CallTree& tree);

}  // namespace heapscope
