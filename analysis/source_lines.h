// What each line of source costs, holds and keeps.
#pragma once

#include <array>
#include <functional>

#include "analysis/analysis.h"

namespace heapscope {

/// The lines of the file that a span lies in, or null if it is not found. `name` is what the profile says is there.
using SourceLookup = std::function<const std::vector<std::string>*(const SourceSpan& span, std::string_view name)>;

enum class LineMetric : std::uint8_t { Time, Allocation, Live, Growth, Kept };
constexpr std::array line_metrics{LineMetric::Time, LineMetric::Allocation, LineMetric::Live, LineMetric::Growth,
                                  LineMetric::Kept};

/// Ticks, bytes allocated, the most bytes live, their fitted growth, and the bytes that a holder keeps.
struct LineAmounts : std::array<double, line_metrics.size()> {
    double& operator[](LineMetric metric) { return at(static_cast<std::size_t>(metric)); }
    double operator[](LineMetric metric) const { return at(static_cast<std::size_t>(metric)); }
};

/// All that starts on one line.
struct SourceLine {
    SourceSpan source;  // the longest of the spans
    std::string name;   // of the binding, if it is known
    LineAmounts amounts{};
    LineMetric hottest = LineMetric::Time;  // in which it has its largest share
};

struct SourceLines {
    std::vector<SourceLine> lines;  // hottest first
    /// What shares are of. For live bytes and their growth, that is the heap's peak. 0 for what the run does not
    /// measure.
    LineAmounts totals{};
    double unplaced_live_share = 0;  // of the mean heap, in bands without a line

    [[nodiscard]] double share(const SourceLine& line, LineMetric metric) const {
        return totals[metric] > 0 ? line.amounts[metric] / totals[metric] : 0;
    }
};

/// Ranked by each line's largest share, or by one metric.
[[nodiscard]] SourceLines source_lines_of(const Analysis& run, std::optional<LineMetric> by = std::nullopt);

/// The binding that makes a band, if its name tells.
[[nodiscard]] std::string binding_of(const Name& band);

}  // namespace heapscope
