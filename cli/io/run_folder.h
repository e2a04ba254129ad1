// A run folder that appears whole, and replaces only another.
#pragma once

#include <filesystem>

#include "parsers/model/profile.h"
#include "parsers/run_folder.h"

namespace heapscope {

class NewRunFolder {
public:
    /// Throws if `target` holds anything that `record` did not put there.
    explicit NewRunFolder(const std::filesystem::path& target);
    NewRunFolder(const NewRunFolder&) = delete;
    NewRunFolder& operator=(const NewRunFolder&) = delete;
    ~NewRunFolder();

    /// Where the run is written, beside the target.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Those of its files that hold a profile.
    [[nodiscard]] std::vector<std::string> profiles() const;

    /// Reads those, and adds the executable's names for them to the folder and to the result.
    [[nodiscard]] std::vector<Profile> read_with_names(const std::string& executable) const;
    /// Moves it into place, and says where that is. A failed run leaves an earlier one alone, and goes beside it.
    std::filesystem::path commit(bool has_failed);

private:
    std::filesystem::path target_;
    std::filesystem::path path_;
};

}  // namespace heapscope
