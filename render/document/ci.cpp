// The two writers for CI systems, which print a document's cases.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "parsers/unicode.h"
#include "render/document/writers.h"

namespace heapscope {
namespace {

std::string replacing(std::string_view text, std::string_view specials, const char* format) {
    std::string result;
    for (const char c : printable(text))
        result += specials.find(c) == std::string_view::npos ? std::string(1, c)
                                                             : fmt::format(fmt::runtime(format), static_cast<int>(c));
    return result;
}

std::string xml(std::string_view text) { return replacing(text, "<>&\"'", "&#{};"); }
/// Printable text has no line breaks, so it cannot start a command of its own.
std::string workflow_message(std::string_view text) { return replacing(text, "%", "%{:02X}"); }
std::string workflow_property(std::string_view text) { return replacing(text, "%:,", "%{:02X}"); }

}  // namespace

std::string write_junit(const Document& document) {
    const auto count = [&](Tone tone) { return std::ranges::count(document.cases, tone, &Case::tone); };
    std::string out = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{}\" tests=\"{}\" "
        "failures=\"{}\" errors=\"{}\">\n",
        xml(document.title), document.cases.size(), count(Tone::Bad), count(Tone::Doubtful));
    for (const auto& [name, tone, message, source] : document.cases) {
        out += fmt::format(R"(    <testcase classname="heapscope" name="{}")", xml(name));
        if (source.known()) out += fmt::format(R"( file="{}")", xml(source.file()));
        out += tone == Tone::Good ? fmt::format("><system-out>{}</system-out>", xml(message))
                                  : fmt::format(R"(><{0} message="{1}">{1}</{0}>)",
                                                tone == Tone::Bad ? "failure" : "error", xml(message));
        out += "</testcase>\n";
    }

    return out + "  </testsuite>\n</testsuites>\n";
}

std::string write_annotations(const Document& document, const std::string& source_root) {
    std::string out;
    for (const auto& [name, tone, message, source] : document.annotations) {
        const auto line = source.line();
        const std::string file = (std::filesystem::path(source_root) / source.file()).lexically_normal();
        out += fmt::format("::error {}title={}::{}\n",
                           line ? fmt::format("file={},line={},", workflow_property(file), *line) : "",
                           workflow_property("heapscope: " + name), workflow_message(message));
    }
    for (const std::string& warning : document.diagnostics.warnings)
        out += fmt::format("::warning title=heapscope::{}\n", workflow_message(warning));
    return out;
}

}  // namespace heapscope
