// From the paths on a command line to a run that is analysed, or to a baseline.
#pragma once

#include "analysis/compare/baseline.h"
#include "parsers/read_options.h"

namespace heapscope {

[[nodiscard]] Analysis load_run(const std::vector<std::string>& paths, const Selection& selection,
                                const ReadOptions& options = {});

/// `paths` are one baseline file, which may hold several runs, or the files of one run. Throws if the file was saved
/// with another selection.
[[nodiscard]] std::vector<Baseline> load_baseline(const std::vector<std::string>& paths, const Selection& selection,
                                                  const ReadOptions& options = {}, bool is_for_suite = false);

}  // namespace heapscope
