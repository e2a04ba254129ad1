// The folder that `heapscope record` writes, which stands for the files of its run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace heapscope {

constexpr std::string_view run_index_name = "heapscope-run.tsv";

/// The files in a run folder, by name.
struct RunIndex {
    std::vector<std::string> inputs;  // those that commands read
    std::vector<std::string> others;
};

[[nodiscard]] std::string write_run_index(const RunIndex& index);
/// Nothing unless `record` made this folder.
[[nodiscard]] std::optional<RunIndex> read_run_index(const std::filesystem::path& folder);

/// The same paths, with each run folder replaced by its files.
[[nodiscard]] std::vector<std::string> with_folders_opened(const std::vector<std::string>& paths);

}  // namespace heapscope
