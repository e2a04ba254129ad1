// The way into the parsers: tells a file's format from its content and reads it.
#pragma once

#include <string>
#include <vector>

#include "parsers/input/input.h"
#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

/// Errors and warnings start with `name`.
[[nodiscard]] Profile read_profile(const std::string& name, std::unique_ptr<Source> source,
                                   const ReadOptions& options = {});

/// `-` is standard input.
[[nodiscard]] Profile read_file(const std::string& path, const ReadOptions& options = {});

struct OpenFile {
    std::string name;
    Input input;
};
[[nodiscard]] std::vector<OpenFile> open_files(const std::vector<std::string>& paths, Progress* progress = nullptr);

/// The files of one run, in the order given.
[[nodiscard]] std::vector<Profile> read_files(std::vector<OpenFile> files, ReadOptions options = {});

/// What marks a stored baseline, which `storage/` reads and the functions above refuse.
constexpr const char* baseline_key = "heapscope_baseline";
[[nodiscard]] bool looks_like_baseline(Input& input);

}  // namespace heapscope
