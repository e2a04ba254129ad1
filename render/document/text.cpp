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

namespace heapscope {
namespace {

constexpr std::size_t gap = 2;
constexpr std::string_view bold = "1";
constexpr std::string_view faint = "2";

std::string padding(std::string_view text, std::size_t width) {
    return std::string(width - std::min(width, columns_of(text)), ' ');
}

std::size_t room_for(const GridColumn& column, std::size_t name_width) {
    return column.field.unit == Unit::Indented ? 2 * name_width : name_width;
}

/// Drops expendable columns until the names have fair room, then shortens the names to what is left.
void fit_to_width(std::vector<GridColumn>& grid, std::size_t width) {
    const auto needed = [&](std::size_t name_width) {
        std::size_t total = 0;
        for (const GridColumn& column : grid)
            total += gap + (column.holds_names() ? std::min(column.width, room_for(column, name_width)) : column.width);
        return total;
    };
    constexpr std::size_t fair_name_width = 24;
    while (needed(fair_name_width) > width) {
        const auto least_missed =
            std::ranges::max_element(grid, {}, [](const GridColumn& column) { return column.field.expendable; });
        if (least_missed->field.expendable == 0) break;
        grid.erase(least_missed);
    }
    std::size_t name_width = width;
    while (name_width > 8 && needed(name_width) > width) --name_width;
    for (GridColumn& column : grid) {
        if (column.holds_names()) narrow(column, room_for(column, name_width));
    }
}

class TextWriter {
public:
    explicit TextWriter(const Terminal& terminal) : terminal_(terminal) {}

    std::string write(const Document& document) {
        constexpr std::array<std::string_view, 4> tones{bold, "1;32", "1;33", "1;31"};
        wrapped(printable(document.title), "", bold);
        std::span sections = document.sections;
        if (!sections.empty() &&
            sections.front().tables.empty()) {  // it says which run this is, so it goes with the title
            write(sections.front());
            sections = sections.subspan(1);
        }
        if (!document.verdict.empty()) {
            text_ += '\n';
            wrapped(plain_text(document.verdict), "", tones.at(static_cast<std::size_t>(document.tone)));
        }
        for (const Section& section : sections) write(section);
        return std::move(text_);
    }

private:
    void line(std::string_view content, std::string_view style = "") {
        content = trim_end(content);
        text_ += terminal_.colour && !style.empty() ? fmt::format("\x1b[{}m{}\x1b[0m\n", style, content)
                                                    : fmt::format("{}\n", content);
    }

    /// Lines after the first are indented as far as `lead` is wide.
    void wrapped(std::string_view sentences, const std::string& lead, std::string_view style = "") {
        const std::size_t width = std::min<std::size_t>(terminal_.width, 110);
        const std::string indent = padding("", columns_of(lead));
        std::string current = lead;
        bool fresh = true;
        for (const std::string_view word : split_words(sentences)) {
            if (!fresh && columns_of(current) + 1 + columns_of(word) > width) {
                line(std::exchange(current, indent), style);
            } else if (!fresh) {
                current += ' ';
            }
            current += word;
            fresh = false;
        }
        line(current, style);
    }

    void write(const Section& section) {
        if (!section.label.empty()) {
            text_ += '\n';
            line(printable(section.label), bold);
        }
        std::size_t label_width = 0;
        for (const Fact& fact : section.facts) {
            if (!fact.value.empty()) label_width = std::max(label_width, fact.field.label.size());
        }
        for (const auto& [field, value, remark] : section.facts) {
            if (field.label.empty() || value.empty()) continue;
            wrapped(format_value(value, field.unit) + " " + plain_text(remark),
                    fmt::format("  {:{}}  ", field.label, label_width));
        }
        for (const std::string& remark : section.remarks) {
            text_ += '\n';
            wrapped(plain_text(remark), "  ");
        }
        for (const Table& table : section.tables) {
            if (table.label.empty() || table.is_folded || (table.rows.empty() && !table.rest)) continue;
            text_ += '\n';
            wrapped(plain_text(table.label), "  ", bold);
            if (table.findings.empty()) write_grid(table);
            write_findings(table);
        }
    }

    void write_findings(const Table& table) {
        for (std::size_t i = 0; i < table.findings.size(); ++i) {
            const std::string number = fmt::format("  {}. ", i + 1);
            text_ += '\n';
            wrapped(plain_text(table.findings[i].headline), number, bold);
            for (const std::string& detail : table.findings[i].details)
                wrapped(plain_text(detail), padding("", number.size()));
        }
    }

    void write_grid(const Table& table) {
        std::vector<GridColumn> grid = grid_of(table, 90);
        if (grid.empty()) return;
        fit_to_width(grid, terminal_.width);
        const auto write_row = [&](auto cell_of, std::string_view style) {
            std::string row;
            for (const GridColumn& column : grid) {
                const std::string& cell = cell_of(column);
                row.append(gap, ' ').append(column.right_aligned() ? padding(cell, column.width) + cell
                                                                   : cell + padding(cell, column.width));
            }
            line(row, style);
        };
        write_row([](const GridColumn& column) -> const std::string& { return column.field.label; }, faint);
        for (std::size_t row = 0; row < grid.front().cells.size(); ++row) {
            write_row([row](const GridColumn& column) -> const std::string& { return column.cells[row]; },
                      row < table.rows.size() ? "" : faint);
        }
    }

    Terminal terminal_;
    std::string text_;
};

}  // namespace

std::string write_text(const Document& document, const Terminal& terminal) {
    return TextWriter(terminal).write(document);
}

}  // namespace heapscope
