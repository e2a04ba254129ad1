#include "render/document/grid.h"

#include <algorithm>

#include "parsers/unicode.h"
#include "render/document/rich_text.h"
#include "render/text/shorten.h"

namespace heapscope {
namespace {

void add_cell(GridColumn& column, const Value& value) {
    const Unit unit = column.field.unit;
    if (unit == Unit::Name || unit == Unit::Source) {
        column.names.push_back(name_of(value, unit));
    } else {
        column.cells.push_back(format_value(value, unit));
    }
}

void fit(GridColumn& column, std::size_t name_width) {
    const auto room = static_cast<double>(name_width);
    if (!column.names.empty()) column.cells = shorten_names(column.names, room, width_in_columns);
    if (column.field.unit == Unit::Indented) {
        for (std::string& cell : column.cells) cell = cut_to_width(cell, room, width_in_columns);
    }
    column.width = columns_of(column.field.label);
    for (const std::string& cell : column.cells) column.width = std::max(column.width, columns_of(cell));
}

}  // namespace

std::vector<GridColumn> grid_of(const Table& table, std::size_t name_width, std::size_t most_rows) {
    std::vector<GridColumn> grid;
    for (const Field& field : table.columns) grid.push_back({field});
    const auto add_row = [&](const Row& row) {
        for (std::size_t i = 0; i < grid.size(); ++i) {
            if (!grid[i].field.label.empty()) add_cell(grid[i], row[i]);
        }
    };
    for (std::size_t i = 0; i < std::min(most_rows, table.rows.size()); ++i) add_row(table.rows[i]);
    if (table.rest) add_row(*table.rest);
    for (GridColumn& column : grid) fit(column, name_width);
    std::erase_if(grid,
                  [](const GridColumn& column) { return std::ranges::all_of(column.cells, &std::string::empty); });
    return grid;
}

void narrow(GridColumn& column, std::size_t width) {
    if (column.width > width) fit(column, width);
}

}  // namespace heapscope
