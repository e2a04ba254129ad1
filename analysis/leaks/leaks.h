// Finds what grows in a heap, and says how much of it the evidence calls a leak.
#pragma once

#include "analysis/heap/figures.h"
#include "analysis/own_code.h"

namespace heapscope {

enum class LeakKind : std::uint8_t {
    Growth,   // in the bands named
    Spread,   // of the whole heap, in no band alone; those named gained most
    BuildUp,  // one great pile
};

/// Why growth is only an observation.
enum class Doubt : std::uint8_t {
    None,
    LevelsOff,    // as a cache that fills does
    Phases,       // the rest of the program does not repeat its work, as in a batch program
    ChangesForm,  // other bands shrink by as much
    OtherWork,    // a build-up that is not the classic one
    Trifle,
    Chance,  // large, but the evidence is weak
};

enum class Confidence : std::uint8_t { Low, Medium, High };

struct Suspect {
    BandId band;
    double growth = 0;
    bool is_own = false;  // made by the user's own code
    Confidence confidence = Confidence::Low;
};

struct Leak {
    LeakKind kind = LeakKind::Growth;
    Doubt doubt = Doubt::None;
    std::vector<Suspect> suspects;  // they grow in step; the one to look at is first
    double from = 0;                // the size that the growth starts from
    double growth = 0;
    Seconds since = 0;
    Seconds until = 0;
    Confidence confidence = Confidence::Low;

    /// For each second, or for each census of a numbered series.
    [[nodiscard]] double rate() const { return until > since ? growth / (until - since) : 0; }
};

struct LeakReport {
    bool can_tell = false;
    std::vector<Leak> leaks;         // worst first
    std::vector<Leak> observations;  // each has a doubt
    double least_growth = 0;         // that would have been a leak
};

/// `allocated` is the program's allocation up to each census, if that is known. It measures work better than time does,
/// which a busy machine or an idle spell stretches.
[[nodiscard]] LeakReport find_leaks(const Heap& heap, const HeapFigures& figures, const OwnCode& own = {},
                                    std::span<const double> allocated = {});

}  // namespace heapscope
