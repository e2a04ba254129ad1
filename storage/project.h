// Finds the packages of a cabal or stack project.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heapscope {

/// The folders of the packages that the cabal.project or stack.yaml in `root` lists. None if it has neither.
[[nodiscard]] std::vector<std::filesystem::path> package_folders(const std::filesystem::path& root);

/// Of a source or project file. None if it cannot be read.
[[nodiscard]] std::vector<std::string> lines_of_file(const std::filesystem::path& path);

}  // namespace heapscope
