// The changes that would help a run, with what each should save in its own figures. docs/memory.md has the
// measurements.
#pragma once

#include "analysis/runtime/account.h"

namespace heapscope {

enum class Remedy : std::uint8_t {
    // For memory
    SmallerNursery,
    MovableStrings,
    Compaction,
    SmallerFactor,
    // For time
    FewerGcThreads,
    LargerNursery,
    LargerFactor,
    Nonmoving,
};

struct Advice {
    Remedy remedy = Remedy::SmallerNursery;
    std::string flag;  // empty if it is a change to the program
    // The figure that it lowers: memory in use, time in the collector, or the longest pause.
    double now = 0;
    double expected = 0;
    double cost = 0;  // in bytes of memory if it saves time, or else in seconds more of collection; 0 if not known

    [[nodiscard]] bool is_for_memory() const { return remedy <= Remedy::SmallerFactor; }
    /// Whether the memory that it saves does the program no good.
    [[nodiscard]] bool ends_waste() const { return remedy <= Remedy::MovableStrings; }
};

/// Whether most of the time goes into collecting a heap that keeps growing, which no flag cures.
[[nodiscard]] bool is_slowed_by_growth(const Profile& run, const RuntimeFigures& figures);

/// None for a healthy run.
[[nodiscard]] std::vector<Advice> advise(const Profile& run, const RuntimeFigures& figures,
                                         const MemoryHistory& memory);

}  // namespace heapscope
