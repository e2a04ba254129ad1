// The options that say what to read and which part of it to look at.
#pragma once

#include <CLI/CLI.hpp>

#include "analysis/compare/digest.h"
#include "analysis/selection.h"
#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

[[nodiscard]] unsigned default_threads();

using Runs = std::vector<std::vector<std::string>>;
/// Files whose paths differ only in their extensions are one run.
[[nodiscard]] Runs group_by_stem(const std::vector<std::string>& paths);

struct InputOptions {
    std::vector<std::string> files;
    Selection selection;
    ReadOptions reading{.threads = default_threads()};

    void add_files(CLI::App& command);
    void add_selection(CLI::App& command);

    /// Reads the files of one run and applies the selection. The warnings are left for the caller to show.
    [[nodiscard]] Profile load() const;
    [[nodiscard]] Profile load_run_or_baseline(const std::vector<std::string>& paths) const;
    /// One side of a comparison. Only a picture needs `with_series`.
    [[nodiscard]] ComparedRun load_to_compare(const std::vector<std::string>& paths, bool with_series) const;
};

}  // namespace heapscope
