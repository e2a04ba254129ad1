// The options of commands that print a Document.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/options/choice.h"
#include "render/document/writers.h"

namespace heapscope {

class DocumentOptions {
public:
    void add_to(CLI::App& command) { add(command, false); }
    /// Also `--write`, and the formats of CI systems and benchmark trackers, for a document with cases.
    void add_with_ci_formats(CLI::App& command) { add(command, true); }

    /// To standard output, and its warnings to standard error.
    void print(const Document& document) const;

    /// The files of `--write`, with the format of each. Throws for one that is not known.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> further_outputs() const;
    /// In a format that `--format` knows by this name.
    void write_as(const std::string& format, const Document& document, const Sink& sink) const;

private:
    enum class Format : std::uint8_t { Text, Markdown, Json, Csv, Junit, Github, BenchmarkAction, Bencher };

    void add(CLI::App& command, bool for_ci);
    void write(const Document& document, Format format, const Terminal& terminal, const Sink& sink) const;
    [[nodiscard]] static Choices<Format> formats(bool for_ci);

    Format format_ = Format::Text;
    std::vector<std::string> further_;
    std::string table_;
    std::string source_root_;
};

}  // namespace heapscope
