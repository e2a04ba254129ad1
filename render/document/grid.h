// A table as the text that people see in it, which the terminal and Markdown writers share.
#pragma once

#include <cstdint>

#include "render/document/document.h"

namespace heapscope {

struct GridColumn {
    Field field;
    std::vector<Name> names;         // whole, if the cells are shortened names
    std::vector<std::string> cells;  // the rows, then the rest
    std::size_t width = 0;           // in terminal columns, heading included

    [[nodiscard]] bool holds_names() const {
        return field.unit == Unit::Name || field.unit == Unit::Source || field.unit == Unit::Indented;
    }
    [[nodiscard]] bool right_aligned() const {
        return !holds_names() && field.unit != Unit::Text && field.unit != Unit::Sparkline;
    }
};

/// The labelled columns that are not wholly empty, for the first `most_rows` rows, with names at most `name_width`
/// wide.
[[nodiscard]] std::vector<GridColumn> grid_of(const Table& table, std::size_t name_width,
                                              std::size_t most_rows = SIZE_MAX);

/// Shortens a column of names further.
void narrow(GridColumn& column, std::size_t width);

}  // namespace heapscope
