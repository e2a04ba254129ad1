#include "cli/options/document.h"

#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/terminal.h"
#include "cli/options/choice.h"

namespace heapscope {

void DocumentOptions::add_to(CLI::App& command) {
    using enum Format;
    add_choice<Format>(command, "--format", format,
                       {{"text", Text}, {"markdown", Markdown}, {"json", Json}, {"csv", Csv}},
                       "How to print the result (default: text)");
    command.add_option("--table", table, "The table that CSV holds, by its JSON name, or totals (default: the first)")
        ->type_name("NAME");
}

void DocumentOptions::print(const Document& document) const {
    print_warnings(document.diagnostics);
    switch (format) {
        case Format::Text: write_output("-", write_text(document, detect_terminal())); break;
        case Format::Markdown: write_output("-", write_markdown(document)); break;
        case Format::Json: write_output("-", write_json(document)); break;
        case Format::Csv: write_output("-", write_csv(document, table)); break;
    }
}

}  // namespace heapscope
