#include "cli/options/document.h"

#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/terminal.h"
#include "cli/options/choice.h"
#include "parsers/error.h"
#include "parsers/strings.h"

namespace heapscope {

Choices<DocumentOptions::Format> DocumentOptions::formats(bool for_ci) {
    using enum Format;
    Choices<Format> all{{"text", Text}, {"markdown", Markdown}, {"json", Json}, {"csv", Csv}};
    if (for_ci)
        all.insert(all.end(),
                   {{"junit", Junit}, {"github", Github}, {"benchmark-action", BenchmarkAction}, {"bencher", Bencher}});
    return all;
}

std::vector<std::pair<std::string, std::string>> DocumentOptions::further_outputs() const {
    std::vector<std::pair<std::string, std::string>> outputs;
    for (std::string_view setting : further_) {
        const std::string format(take_until(setting, '='));
        if (setting.empty() || setting == "-" ||
            (format != "html" &&
             std::ranges::count(formats(true), format, [](const auto& choice) { return choice.first; }) == 0))
            throw Error("--write {}: expected FORMAT=FILE, where the format is html or one that --format takes",
                        format);
        outputs.emplace_back(format, setting);
    }
    return outputs;
}

void DocumentOptions::write_as(const std::string& format, const Document& document, const Sink& sink) const {
    const Choices<Format> all = formats(true);
    write(document, std::ranges::find(all, format, [](const auto& choice) { return choice.first; })->second, {}, sink);
}

void DocumentOptions::add(CLI::App& command, bool for_ci) {
    if (for_ci)
        add_list(command, "--write", further_, "FORMAT=FILE",
                 "Also write the result to a file, in any format or as an html page");
    add_choice(command, "--format", format_, formats(for_ci), "How to print the result (default: text)");
    command.add_option("--table", table_, "The table that CSV holds, by its JSON name (default: the first)")
        ->type_name("NAME");
    if (for_ci)
        command
            .add_option("--source-root", source_root_,
                        "For GitHub's annotations: the package's folder in the repository")
            ->type_name("FOLDER");
}

void DocumentOptions::write(const Document& document, Format format, const Terminal& terminal, const Sink& sink) const {
    switch (format) {
        case Format::Text: sink(write_text(document, terminal)); break;
        case Format::Markdown: sink(write_markdown(document)); break;
        case Format::Json: write_json(document, sink); break;
        case Format::Csv: write_csv(document, table_, sink); break;
        case Format::Junit: sink(write_junit(document)); break;
        case Format::Github: sink(write_annotations(document, source_root_)); break;
        case Format::BenchmarkAction: sink(write_benchmark_action(document)); break;
        case Format::Bencher: sink(write_bencher(document)); break;
    }
}

void DocumentOptions::print(const Document& document) const {
    print_warnings(document.diagnostics);
    OutputFile output("-");
    write(document, format_, detect_terminal(), output.sink());
    output.commit();
}

}  // namespace heapscope
