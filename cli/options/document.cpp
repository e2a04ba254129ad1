#include "cli/options/document.h"

#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/terminal.h"
#include "cli/options/choice.h"

namespace heapscope {

void DocumentOptions::add(CLI::App& command, bool for_ci) {
    using enum Format;
    Choices<Format> formats{{"text", Text}, {"markdown", Markdown}, {"json", Json}, {"csv", Csv}};
    if (for_ci) formats.insert(formats.end(), {{"junit", Junit}, {"github", Github}});
    add_choice(command, "--format", format_, formats, "How to print the result (default: text)");
    command.add_option("--table", table_, "The table that CSV holds, by its JSON name (default: the first)")
        ->type_name("NAME");
    if (for_ci)
        command
            .add_option("--source-root", source_root_,
                        "For GitHub's annotations: the package's folder in the repository")
            ->type_name("FOLDER");
}

std::string DocumentOptions::write(const Document& document) const {
    switch (format_) {
        case Format::Markdown: return write_markdown(document);
        case Format::Json: return write_json(document);
        case Format::Csv: return write_csv(document, table_);
        case Format::Junit: return write_junit(document);
        case Format::Github: return write_annotations(document, source_root_);
        case Format::Text: break;
    }
    return write_text(document, detect_terminal());
}

void DocumentOptions::print(const Document& document) const {
    print_warnings(document.diagnostics);
    write_output("-", write(document));
}

}  // namespace heapscope
