// The options of commands that print a Document.
#pragma once

#include <CLI/CLI.hpp>

#include "render/document/document.h"

namespace heapscope {

struct DocumentOptions {
    enum class Format : std::uint8_t { Text, Markdown, Json, Csv };

    Format format = Format::Text;
    std::string table;

    void add_to(CLI::App& command);
    /// To standard output, and its warnings to standard error.
    void print(const Document& document) const;
};

}  // namespace heapscope
