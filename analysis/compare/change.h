// How one total changed between runs, whether that is more than noise, and what is most to blame.
#pragma once

#include <map>
#include <span>

#include "analysis/compare/noise.h"

namespace heapscope {

/// A band's or a cost centre's part in a change.
struct Contribution {
    Name key;
    SourceSpan source;
    double amount = 0;
};

struct Change : Difference {
    Figure figure = Figure::Peak;
    std::vector<Contribution> causes;  // from the largest rise to the largest fall
};

/// The runs on one side of a comparison.
using MeasuredRuns = std::vector<std::shared_ptr<const Measurements>>;

/// Calls `visit(key, old, new)` for each key of either map, in order, with null for the side that lacks it.
template <class Entry, class Visit>
void for_each_pair(const std::map<std::string, Entry>& before, const std::map<std::string, Entry>& now, Visit visit) {
    for (auto a = before.begin(), b = now.begin(); a != before.end() || b != now.end();) {
        int order = a == before.end() ? 1 : -1;
        if (a != before.end() && b != now.end()) order = a->first.compare(b->first);
        visit(order < 0 ? a->first : b->first, order <= 0 ? &a->second : nullptr, order >= 0 ? &b->second : nullptr);
        if (order <= 0) ++a;
        if (order >= 0) ++b;
    }
}

[[nodiscard]] std::optional<double> figure_of(const Measurements& run, Figure figure);

/// False for a figure with what the censuses miss, if that is too little to tell it from the plain one.
[[nodiscard]] bool says_more(Figure figure, const Measurements& run);

/// Nothing unless the first run and at least one baseline measure the figure in the same way. The causes are those
/// between the medians.
[[nodiscard]] std::optional<Change> change_of(Figure figure, const MeasuredRuns& baselines, const MeasuredRuns& runs);

/// The growth that is allowed when nothing is configured. Nothing for figures that are too noisy to gate by default.
[[nodiscard]] std::optional<double> usual_tolerance(Figure figure);

/// The growth that is allowed.
[[nodiscard]] double margin_of(const Change& change, double tolerance, double floor_bytes);

/// Whether it went up or down by more than that, and than the noise.
[[nodiscard]] bool is_notable(const Change& change, double tolerance, double floor_bytes);

}  // namespace heapscope
