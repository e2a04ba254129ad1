// Splits a row of either table of a text .prof report.
#pragma once

#include <optional>
#include <string>

#include "parsers/model/cost_centre.h"
#include "parsers/model/id.h"

namespace heapscope {

/// What a table's `COST CENTRE` line says about its rows. Offsets count code points.
struct ProfColumns {
    std::size_t indent = 0;
    std::size_t module = 0;
    std::size_t numbers = 0;     // a blank before the numbers, in most rows
    std::size_t number_end = 0;  // of `no.`
    std::size_t width = 0;
    bool is_tree = false;
    bool has_source = false;
    bool is_exact = false;  // has ticks and bytes

    /// Nothing if this is not such a line.
    [[nodiscard]] static std::optional<ProfColumns> from_heading(std::string_view line);
};

struct ProfRow {
    std::uint32_t depth = 0;  // no_id for a cost centre with an empty label, whose indentation cannot be seen
    std::uint32_t shift =
        0;  // how far its module stands to the left of its column, as when the indentation was trimmed
    std::uint32_t number = 0;
    std::uint64_t entries = 0;
    std::uint64_t ticks = 0;
    std::uint64_t bytes = 0;
    // In tenths of a percent.
    std::uint16_t time_share = 0;
    std::uint16_t alloc_share = 0;
    std::uint16_t inherited_time_share = 0;
    std::uint16_t inherited_alloc_share = 0;
};

/// `line` has no trailing blanks. `key` is set to text that is the same for all of one cost centre's rows in a table.
[[nodiscard]] bool parse_prof_row(std::string_view line, const ProfColumns& columns, ProfRow& row, std::string& key);
[[nodiscard]] CostCentre centre_of_key(std::string_view key);

}  // namespace heapscope
