// What the names of files say about the runs that they belong to.
#pragma once

#include <string>
#include <vector>

namespace heapscope {

/// Without its folders, which can be private. Whatever goes into an output names files in this way.
[[nodiscard]] std::string file_name_of(const std::string& path);

/// `app` of `logs/app.hp.gz`.
[[nodiscard]] std::string stem_of(const std::string& path);

using PathsByRun = std::vector<std::vector<std::string>>;
/// Files whose paths differ only in their extensions are one run.
[[nodiscard]] PathsByRun group_by_stem(const std::vector<std::string>& paths);

}  // namespace heapscope
