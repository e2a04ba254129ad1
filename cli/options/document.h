// The options of commands that print a Document.
#pragma once

#include <CLI/CLI.hpp>

#include "render/document/document.h"

namespace heapscope {

class DocumentOptions {
public:
    void add_to(CLI::App& command) { add(command, false); }
    /// Also JUnit XML and GitHub's annotations, for a document with cases.
    void add_with_ci_formats(CLI::App& command) { add(command, true); }

    /// To standard output, and its warnings to standard error.
    void print(const Document& document) const;

private:
    enum class Format : std::uint8_t { Text, Markdown, Json, Csv, Junit, Github };

    void add(CLI::App& command, bool for_ci);
    [[nodiscard]] std::string write(const Document& document) const;

    Format format_ = Format::Text;
    std::string table_;
    std::string source_root_;
};

}  // namespace heapscope
