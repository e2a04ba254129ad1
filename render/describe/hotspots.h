// The tables of the costliest cost centres.
#pragma once

#include "analysis/tree/summary.h"
#include "render/document/document.h"

namespace heapscope {

/// `noun` is what the cost centres stand for after grouping.
void add_hotspots(Section& section, const CallTree& tree, const TreeSummary& summary, std::string_view noun);

/// The Pareto set and its leader, as rich text.
[[nodiscard]] std::string hotspot_verdict(const CallTree& tree, const TreeSummary& summary, std::string_view noun);
/// `4 of 212 cost centres take 83% of the time`.
[[nodiscard]] std::string pareto_sentence(const Hotspots& hotspots, std::string_view noun);

}  // namespace heapscope
