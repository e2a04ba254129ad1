// One writer for each format of a Document.
#pragma once

#include <string>

#include "render/document/document.h"
#include "render/sink.h"

namespace heapscope {

struct Terminal {
    std::size_t width = 120;
    bool colour = false;
};

/// Warnings are left out, since a terminal shows them on standard error.
[[nodiscard]] std::string write_text(const Document& document, const Terminal& terminal);

/// GitHub's flavour. Tables lose rows, and say so, until the whole fits in one comment.
[[nodiscard]] std::string write_markdown(const Document& document);

void write_json(const Document& document, const Sink& sink);

/// CSV holds one table: the one with this key, the facts for `totals`, or the first if the key is empty.
void write_csv(const Document& document, const std::string& table_key, const Sink& sink);

[[nodiscard]] std::string write_junit(const Document& document);
/// GitHub's workflow commands. `source_root` is put before the paths that GHC gives.
[[nodiscard]] std::string write_annotations(const Document& document, const std::string& source_root);

/// The list that github-action-benchmark reads as `customSmallerIsBetter`.
[[nodiscard]] std::string write_benchmark_action(const Document& document);

/// The Bencher Metric Format.
[[nodiscard]] std::string write_bencher(const Document& document);

/// Quoted where needed, and never taken for a formula by a spreadsheet.
[[nodiscard]] std::string csv_text(std::string_view text);

}  // namespace heapscope
