// The interactive report: one HTML file with its script, its styles and its data inside.
#pragma once

#include <future>

#include "analysis/compare/comparison.h"
#include "analysis/compare/diff.h"
#include "analysis/compare/suite.h"
#include "analysis/source_lines.h"
#include "render/sink.h"

namespace heapscope {

/// No table of the page is longer.
constexpr std::size_t most_page_rows = 1000;

/// The baseline that the page shows beside the run, and what changed since.
struct ShownBaseline {
    Baseline baseline;
    Diff diff;
};

/// The verdict is needed last, so it can be reached meanwhile. Without `sources`, the page quotes none.
void write_page(const Analysis& run, const std::shared_future<Comparison>& judged,
                const std::optional<ShownBaseline>& before, const SourceLookup& sources, const Sink& sink);

/// The suite's verdict and table, with each scenario's report behind its name.
void write_page(const JudgedSuite& suite, const Sink& sink);

}  // namespace heapscope
