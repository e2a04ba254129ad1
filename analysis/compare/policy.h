// What a team asks of a run, from heapscope.toml and the flags.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace heapscope {

/// The totals of a run that can have a budget.
/// The last two are the first two with what the censuses miss, and share their budgets.
enum class Figure : std::uint8_t {
    Peak,
    Mean,
    Allocation,
    Residency,
    Memory,
    Time,
    Pause,
    GcShare,
    LivePeak,
    LiveMean
};
constexpr std::array<std::string_view, 10> figure_names{"peak", "mean",  "allocation", "residency", "memory",
                                                        "time", "pause", "gc-share",   "live-peak", "live-mean"};
constexpr auto budget_names = std::span(figure_names).first<8>();

enum class Dimension : std::uint8_t { Size, Time, Percent };

[[nodiscard]] constexpr Dimension dimension_of(Figure figure) {
    if (figure == Figure::GcShare) return Dimension::Percent;
    return figure == Figure::Time || figure == Figure::Pause ? Dimension::Time : Dimension::Size;
}

struct Budget {
    std::optional<double> most;    // in bytes, seconds or percent
    std::optional<double> growth;  // as a share of the baseline
};

struct Acceptance {
    std::string pattern;
    std::string reason;
    std::optional<double> up_to;  // bytes
};

struct Policy {
    bool leaks = true;
    bool allow_unfinished = false;
    static constexpr double usual_floor = 64 << 10;
    double floor = usual_floor;  // no change of fewer bytes is a regression
    std::map<Figure, Budget> totals;
    std::map<std::string, Budget> bands;    // by pattern
    std::map<std::string, Budget> centres;  // by pattern
    std::vector<Acceptance> accepted;
    std::optional<double> work;  // how much the run does, in any unit

    [[nodiscard]] bool has_budgets() const { return !totals.empty() || !bands.empty() || !centres.empty(); }
};

}  // namespace heapscope
