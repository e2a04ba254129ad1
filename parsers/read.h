// The way into the parsers: tells a file's format from its content and reads it.
#pragma once

#include <string>
#include <vector>

#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

/// Errors and warnings start with `name`.
[[nodiscard]] Profile read_profile(const std::string& name, std::unique_ptr<Source> source,
                                   const ReadOptions& options = {});

/// `-` is standard input.
[[nodiscard]] Profile read_file(const std::string& path, const ReadOptions& options = {});

/// The files of one run, in the order given.
[[nodiscard]] std::vector<Profile> read_files(const std::vector<std::string>& paths, ReadOptions options = {});

}  // namespace heapscope
