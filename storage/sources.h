// Finds the source files that a profile names, and reads nothing outside the folders that it is given.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "analysis/source_lines.h"

namespace heapscope {

class Sources {
public:
    /// Looks anywhere under these folders, and in the packages of a project there. With none, it looks in the current
    /// folder and its project's packages, without searching their subfolders. Throws if one is no folder.
    explicit Sources(const std::vector<std::string>& roots);

    /// It lasts as long as this object does.
    [[nodiscard]] SourceLookup lookup();
    /// Files that were not quoted because several have their name.
    [[nodiscard]] const std::set<std::string>& ambiguous() const { return ambiguous_; }

private:
    using Path = std::filesystem::path;
    using Lines = std::vector<std::string>;

    const Lines* find(const SourceSpan& span, std::string_view name);
    std::set<Path> candidates_for(const Path& file);
    std::set<Path> search_for(const Path& file);
    [[nodiscard]] std::optional<Path> if_allowed(const Path& path) const;

    std::vector<Path> searched_;
    std::set<Path> folders_;
    std::optional<std::multimap<Path, Path>> by_file_name_;
    std::map<std::string, std::set<Path>, std::less<>> candidates_;
    std::map<Path, Lines> files_;
    std::set<std::string> ambiguous_;
};

}  // namespace heapscope
