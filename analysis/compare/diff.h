// Everything that changed between two runs.
#pragma once

#include "analysis/compare/align.h"
#include "analysis/compare/change.h"

namespace heapscope {

enum class Presence : std::uint8_t { Both, New, Gone, Renamed };

template <class Entry>
struct EntryChange {
    Entry before;  // zeros if the run lacks it
    Entry now;
    Presence presence = Presence::Both;

    [[nodiscard]] const Entry& latest() const { return presence == Presence::Gone ? before : now; }
};

/// Those that changed at all, the largest change first.
template <class Entry>
struct EntryChanges {
    std::vector<EntryChange<Entry>> rows;
    std::size_t rest_count = 0;
    EntryChange<Entry> rest;  // without peaks, which do not add up
};

struct Diff {
    Alignment alignment;
    std::shared_ptr<const Measurements> before;  // aligned
    std::shared_ptr<const Measurements> now;
    Diagnostics diagnostics;

    std::vector<Change> totals;
    std::vector<Change> notable;  // those beyond the noise, the most telling first
    std::optional<Change> asked;  // the total of the metric that was asked for, notable or not
    EntryChanges<BandMeasurements> bands;
    EntryChanges<CentreMeasurements> centres;
};

/// Lists the `top` largest changes, of `metric` if there is one. Throws if the two cannot be compared.
[[nodiscard]] Diff diff_runs(const Baseline& before, const Baseline& now, std::size_t top,
                             std::optional<Metric> metric = std::nullopt);

}  // namespace heapscope
