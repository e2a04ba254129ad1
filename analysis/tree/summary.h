// What `summary` says about time and allocation.
#pragma once

#include <optional>

#include "analysis/pareto.h"
#include "analysis/pattern.h"
#include "analysis/tree/costs.h"
#include "analysis/tree/frames.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// The costliest cost centres by one metric.
struct Hotspots {
    Metric metric = Metric::Time;
    Pareto pareto;
    std::vector<CentreCost> rows;
    std::vector<double> running_percents;  // of the total, up to and with each row
    std::size_t rest_count = 0;
    Cost rest;  // all that the rows leave of the total
};

struct TreeSummary {
    std::vector<Hotspots> rankings;  // one for each metric asked for that has any cost
    Hotspots all;                    // every cost centre that is in one of them, in the order of the first
    Cost unplaced;                   // by rounding, or with lost rows
};

struct TreeQuery {
    std::optional<Metric> metric;  // time and allocation if not given
    std::optional<std::size_t> top;
    double pareto_target = 0.8;
};

[[nodiscard]] TreeSummary summarise_tree(const CallTree& tree, const TreeQuery& query, const Filter& filter);

/// Time, unless the run was too short for a single tick.
[[nodiscard]] Metric leading_metric(const CallTree& tree);

/// The metrics that the tree has any cost in, starting with `first`.
[[nodiscard]] std::vector<Metric> metrics_of(const CallTree& tree, Metric first);

/// Throws, saying how to get one, if the run has no time profile.
void require_tree(const Profile& profile);

/// Throws, saying why, if the tree has none of this cost.
void require_metric(const CallTree& tree, Metric metric);

}  // namespace heapscope
