// Finds the bands that keep growing, and heaps that pile up.
#pragma once

#include "analysis/heap/figures.h"
#include "parsers/model/profile.h"

namespace heapscope {

enum class LeakKind : std::uint8_t {
    Growth,   // in the bands named
    Spread,   // of the whole heap, in no band alone; those named gained most
    BuildUp,  // one great pile, given back by the end
};

enum class Confidence : std::uint8_t { Low, Medium, High };

struct Suspect {
    BandId band;
    double growth = 0;
};

struct Leak {
    LeakKind kind = LeakKind::Growth;
    std::vector<Suspect> suspects;  // they grow in step; the largest is first
    double from = 0;                // the size that the growth starts from
    double growth = 0;
    Seconds since = 0;
    Seconds until = 0;
    Confidence confidence = Confidence::Low;
    double chance = 1;  // of the trend test, for growth

    /// For each second, or for each census of a numbered series.
    [[nodiscard]] double rate() const { return until > since ? growth / (until - since) : 0; }
};

constexpr std::size_t fewest_censuses_for_leaks = 6;

struct LeakReport {
    bool can_tell = false;
    std::vector<Leak> leaks;  // largest first
    double least_growth = 0;  // that would have been reported
    double mean_heap = 0;
};

[[nodiscard]] LeakReport find_leaks(const Heap& heap, const HeapFigures& figures);

}  // namespace heapscope
