// The options that say what to read and which part of it to look at.
#pragma once

#include <CLI/CLI.hpp>

#include "analysis/compare/baseline.h"
#include "parsers/read_options.h"

namespace heapscope {

[[nodiscard]] unsigned default_threads();

struct InputOptions {
    std::vector<std::string> files;
    std::vector<std::string> rerun_files;
    Selection selection;
    ReadOptions reading{.threads = default_threads()};

    CLI::Option* add_files(CLI::App& command);
    void add_reruns(CLI::App& command);
    void add_selection(CLI::App& command);
    /// A part of the selection.
    CLI::Option* add_own(CLI::App& command);

    /// The run in `files`. Its warnings are left for the caller to show.
    [[nodiscard]] Analysis load() const;
    /// The most typical is first.
    [[nodiscard]] std::vector<Analysis> load_with_reruns() const;
    [[nodiscard]] Baseline load_baseline(const std::vector<std::string>& paths) const;
    /// Files that share a stem are one run. Only the first keeps its whole analysis, and only if it is to be drawn.
    [[nodiscard]] std::vector<Baseline> load_baselines(const std::vector<std::string>& paths,
                                                       bool draw_first = false) const;
};

}  // namespace heapscope
