// The `time` section of a summary.
#pragma once

#include "analysis/heap/stacks.h"
#include "analysis/tree/summary.h"
#include "render/document/document.h"

namespace heapscope {

/// The totals and overheads, to which the tables below are added. `stated` is the total before any were set aside.
[[nodiscard]] Section describe_totals(const CallTree& tree, const Cost& stated, const std::vector<Overhead>& overheads);

/// `noun` is what the cost centres stand for after grouping.
void add_hotspots(Section& section, const CallTree& tree, const TreeSummary& summary, std::string_view noun);
/// What rounding hides, and whether the ticks are too few to trust.
void add_caveats(Section& section, const CallTree& tree, const TreeSummary& summary);
void add_calls(Section& section, const CallTree& tree, const Calls& calls);
void add_outline(Section& section, const CallTree& tree, const std::vector<Frame>& frames, Metric metric,
                 Direction direction);
void add_retention(Section& section, const std::vector<Retention>& rows, std::size_t top);

/// For people: the hotspots by one metric.
[[nodiscard]] Table ranking_table(const CallTree& tree, const Hotspots& hotspots, std::string_view noun);
/// The Pareto set and its leader, as prose.
[[nodiscard]] std::string hotspot_verdict(const CallTree& tree, const TreeSummary& summary);

/// `4 of 212 cost centres take 83% of the time`.
[[nodiscard]] std::string pareto_sentence(const Hotspots& hotspots, std::string_view noun);

}  // namespace heapscope
