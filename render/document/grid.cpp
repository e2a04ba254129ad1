#include "render/document/grid.h"

#include <algorithm>

#include "parsers/unicode.h"
#include "render/document/rich_text.h"
#include "render/text/shorten.h"

namespace heapscope {
namespace {

void fill(GridColumn& column, const Table& table, std::size_t index, std::size_t rows, std::size_t name_width) {
    std::vector<const Value*> values;
    for (std::size_t row = 0; row < rows; ++row) values.push_back(&table.rows[row][index]);
    if (table.rest) values.push_back(&(*table.rest)[index]);

    const Unit unit = column.field.unit;
    column.cells.clear();
    if (unit == Unit::Name || unit == Unit::Source) {
        std::vector<Name> names;
        for (const Value* value : values) names.push_back(name_of(*value, unit));
        column.cells = shorten_names(names, static_cast<double>(name_width), terminal_width);
    } else {
        for (const Value* value : values) {
            const std::string text = format_value(*value, unit);
            column.cells.push_back(
                unit == Unit::Indented ? cut_to_width(text, static_cast<double>(name_width), terminal_width) : text);
        }
    }
    column.width = columns_of(column.field.label);
    for (const std::string& cell : column.cells) column.width = std::max(column.width, columns_of(cell));
}

}  // namespace

std::vector<GridColumn> grid_of(const Table& table, std::size_t name_width, std::size_t most_rows) {
    std::vector<GridColumn> grid;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        if (table.columns[index].label.empty()) continue;
        GridColumn column{.field = table.columns[index], .index = index};
        fill(column, table, index, std::min(most_rows, table.rows.size()), name_width);
        if (!std::ranges::all_of(column.cells, &std::string::empty)) grid.push_back(std::move(column));
    }
    return grid;
}

void narrow(GridColumn& column, const Table& table, std::size_t width) {
    if (column.width > width) fill(column, table, column.index, column.cells.size() - (table.rest ? 1 : 0), width);
}

}  // namespace heapscope
