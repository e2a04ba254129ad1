// The folder that `heapscope record` writes, which stands for the files of its run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace heapscope {

constexpr std::string_view run_index_name = "heapscope-run.tsv";

constexpr std::string_view recorded_stem = "run";  // of the runtime's files, and of snapshots before their numbers
constexpr std::string_view recorded_heap_name = "run.hp";
constexpr std::string_view recorded_names_name = "names.tsv";
constexpr std::string_view resident_file_name = "resident.tsv";
constexpr std::string_view snapshot_extension = ".snapshot";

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
