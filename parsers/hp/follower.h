// Reads a .hp file that is still being written, a little more each time.
#pragma once

#include <ios>

#include "parsers/model/name_table.h"
#include "parsers/model/profile.h"

namespace heapscope {

class HpFollower {
public:
    explicit HpFollower(std::string path) : path_(std::move(path)) {}

    /// Reads the censuses that have become whole, and says whether there were any. A file that was begun anew is read
    /// from its start, and one that is not there yet has none.
    bool read_more();

    /// A long run keeps only a few hundred censuses, evenly chosen, and its latest.
    [[nodiscard]] const Profile& profile() const { return run_.profile; }
    [[nodiscard]] std::size_t censuses() const { return run_.censuses; }
    [[nodiscard]] Bytes peak() const { return run_.peak; }
    [[nodiscard]] bool has_finished() const { return run_.profile.heap && run_.profile.heap->closed; }

private:
    void add(Profile part);

    struct RunSoFar {
        Profile profile;
        NameTable names;
        std::string header;
        std::string tail;  // the last bytes that were read, by which to tell that the file is still the same
        std::streamoff offset = 0;
        std::size_t censuses = 0;
        std::size_t stride = 1;
        Bytes peak = 0;
    };
    std::string path_;
    RunSoFar run_;
};

}  // namespace heapscope
