// The way into the parsers: reads a file of any format.
#pragma once

#include <string>
#include <vector>

#include "parsers/input/input.h"
#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

/// Errors start with `name`. Warnings start with it too, but without its folders.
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

}  // namespace heapscope
