// Keeps the few snapshots of a run that may turn out to be worth saving.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "parsers/model/units.h"

namespace heapscope {

/// So many times the highest size so far is a new peak.
constexpr double new_height = 1.15;

class SnapshotShelf {
public:
    struct Entry {
        Seconds busy = 0;  // for which the program had worked
        Bytes size = 0;
        std::string file;
    };

    [[nodiscard]] bool is_new_height(Bytes size) const;
    void add(Entry snapshot);
    /// One from the end of warm-up, the last, and the largest if that is much larger. Throws if they cannot be written.
    void write_to(const std::filesystem::path& folder) const;

private:
    std::vector<Entry> entries_;  // oldest first
};

}  // namespace heapscope
