#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "parsers/strings.h"
#include "parsers/unicode.h"
#include "render/document/grid.h"
#include "render/document/rich_text.h"
#include "render/document/writers.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

constexpr std::size_t comment_limit = 65'000;  // GitHub takes 65,536 characters; this leaves room for a bot's header

std::string escaped(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (contains("\\`*_[]<>|~&$#", {&c, 1})) result += '\\';
        result += c;
        // A backslash does not stop GitHub from making mentions, references, emoji and links of these.
        if (contains("@#:", {&c, 1}) && i + 1 < text.size() && text[i + 1] != ' ') result += "&#8203;";
    }
    return result;
}

std::string code(std::string_view text) {
    if (text.empty()) return "";
    std::string fence = "`";
    while (contains(text, fence)) fence += '`';
    return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", text);
}

std::string markdown_of(std::string_view text) { return format_rich_text(text, escaped, code); }

/// A table is split at its bars before code spans are read, and a browser runs plain spaces together.
std::string code_in_table(std::string_view text, bool indented) {
    std::string result;
    for (const char c : code(text)) {
        if (c == '|') result += '\\';
        result += c == ' ' && indented ? "\u00A0" : std::string(1, c);
    }
    return result;
}

void write_grid(std::string& out, const Table& table, std::size_t most_rows) {
    const std::vector<GridColumn> grid = grid_of(table, 70, most_rows);
    if (grid.empty()) return;
    for (const GridColumn& column : grid) out += fmt::format("| {} ", column.field.label);
    out += "|\n";
    for (const GridColumn& column : grid) out += column.right_aligned() ? "|--:" : "|:--";
    out += "|\n";
    const std::size_t rows = grid.front().cells.size();
    for (std::size_t row = 0; row < rows; ++row) {
        const bool is_rest = table.rest && row + 1 == rows;
        for (const GridColumn& column : grid) {
            const bool as_code = (column.holds_names() && !is_rest) || column.field.unit == Unit::Sparkline;
            out += fmt::format("| {} ", as_code
                                            ? code_in_table(column.cells[row], column.field.unit == Unit::Indented ||
                                                                                   column.field.unit == Unit::Sparkline)
                                            : escaped(column.cells[row]));
        }
        out += "|\n";
    }
}

void write_table(std::string& out, const Table& table, std::size_t most_rows) {
    if (table.label.empty() || (table.rows.empty() && !table.rest)) return;
    out += table.is_folded ? fmt::format("\n<details><summary>{}</summary>\n\n", markdown_of(table.label))
                           : fmt::format("\n**{}**\n\n", markdown_of(table.label));
    if (table.findings.empty()) write_grid(out, table, most_rows);
    for (std::size_t i = 0; i < std::min(most_rows, table.findings.size()); ++i) {
        const std::string number = fmt::format("{}. ", i + 1);
        out += fmt::format("{}{}\n", number, markdown_of(table.findings[i].headline));
        for (const std::string& detail : table.findings[i].details)
            out += fmt::format("{:{}}- {}\n", "", number.size(), markdown_of(detail));
    }
    if (table.rows.size() > most_rows)
        out += fmt::format("\n*Cut to fit a GitHub comment: {} left out.*\n",
                           count_of(table.rows.size() - most_rows, "more row"));
    if (table.is_folded) out += "\n</details>\n";
}

std::string write_within(const Document& document, std::size_t most_rows) {
    const auto brief = [](std::string_view text) { return printable(text.substr(0, 1000)); };
    std::string out = fmt::format("## {}\n", escaped(brief(document.title)));
    constexpr std::array signs{"", "✅ ", "⚠️ ", "❌ "};
    if (!document.verdict.empty())
        out +=
            fmt::format("\n{}{}\n", signs.at(static_cast<std::size_t>(document.tone)), markdown_of(document.verdict));
    std::string quoted;
    const std::vector<std::string>& warnings = document.diagnostics.warnings;
    const std::size_t listed = std::min({warnings.size(), most_rows, std::size_t{20}});
    for (const std::string& warning : std::span(warnings).first(listed))
        quoted += fmt::format("\n> **Warning:** {}\n", escaped(brief(warning)));
    if (listed < warnings.size())
        quoted += fmt::format("\n> *{} left out.*\n", count_of(warnings.size() - listed, "more warning"));
    // A gate's comment opens with its table.
    if (document.cases.empty()) out += std::exchange(quoted, "");

    for (const Section& section : document.sections) {
        if (!section.label.empty()) out += fmt::format("\n### {}\n", escaped(brief(section.label)));
        std::string facts;
        for (const auto& [field, value, remark] : section.facts) {
            if (field.label.empty() || value.empty()) continue;
            const std::string text = brief(format_value(value, field.unit));
            facts +=
                fmt::format("- **{}:** {}{}{}\n", field.label, field.unit == Unit::Name ? code(text) : escaped(text),
                            remark.empty() ? "" : " ", markdown_of(remark));
        }
        if (!facts.empty()) out += "\n" + facts;
        for (const std::string& remark : section.remarks) out += fmt::format("\n{}\n", markdown_of(remark));
        for (const Table& table : section.tables) write_table(out, table, most_rows);
    }
    return out + quoted;
}

}  // namespace

std::string write_markdown(const Document& document) {
    for (std::size_t most_rows = 2048;; most_rows = most_rows * 3 / 4) {
        std::string out = write_within(document, most_rows);
        if (out.size() <= comment_limit || most_rows == 0) return out;
    }
}

}  // namespace heapscope
