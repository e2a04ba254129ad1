// Writes snapshots as the censuses of a .hp file, as +RTS -hi would.
#pragma once

#include <filesystem>
#include <fstream>

#include "parsers/model/snapshot.h"

namespace heapscope {

/// The file is made with its first census. Both calls throw if it cannot be written.
class CensusFile {
public:
    explicit CensusFile(std::filesystem::path path) : path_(std::move(path)) {}
    void add(const std::string& program, const Snapshot& snapshot);
    /// Adds the empty sample which says that the run is whole.
    void close(Seconds time);

private:
    void write(const std::string& text);

    std::filesystem::path path_;
    std::ofstream file_;
};

}  // namespace heapscope
