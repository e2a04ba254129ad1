// The parts of the page's data. Each writes one JSON value, whose shape is declared in render/web/data.ts.
#pragma once

#include <span>

#include "analysis/source_lines.h"
#include "render/chart/diff_chart.h"
#include "render/document/document.h"
#include "render/json_writer.h"

namespace heapscope {

/// How much of the usual allowance for bands, censuses and stacks a report may use. It is 1 unless the page is too
/// large.
struct Allowance {
    double share = 1;

    [[nodiscard]] std::size_t of(std::size_t usual) const {
        return 1 + static_cast<std::size_t>(share * static_cast<double>(usual));
    }
};

void write_rich_text(CompactJson& json, std::string_view rich_text);
void write_table(CompactJson& json, const Table& table);
void write_section(CompactJson& json, const Section& section);
void write_colour(CompactJson& json, Colour colour);

/// A band that `pair` shows too gets the same colour.
void write_heap(CompactJson& json, const Analysis& run, const HeapPair* pair, const Alignment* alignment,
                Allowance allowance);
void write_chart(CompactJson& json, const HeapChart& chart, std::string_view caption);
void write_markers(CompactJson& json, const std::vector<Marker>& markers);
void write_readings(CompactJson& json, const Analysis& run);

/// The run's call tree, and the heap at its peak as another; either may be missing.
void write_trees(CompactJson& json, const Analysis& run, Allowance allowance);
void write_holders(CompactJson& json, const Analysis& run);
void write_sources(CompactJson& json, const Analysis& run, const SourceLookup& sources);

}  // namespace heapscope
