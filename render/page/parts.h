// The parts of the page's data. Each writes one JSON value.
#pragma once

#include <span>

#include "analysis/compare/align.h"
#include "render/chart/scene.h"
#include "render/document/document.h"
#include "render/json_writer.h"

namespace heapscope {

void write_rich_text(CompactJson& json, std::string_view rich_text);
void write_table(CompactJson& json, const Table& table);
void write_section(CompactJson& json, const Section& section);
void write_colour(CompactJson& json, Colour colour);
/// Whole numbers, where -n stands for n more of the one before.
void write_runs(CompactJson& json, std::span<const double> values);

void write_heap(CompactJson& json, const Heap& heap, const HeapFigures& figures);
void write_heap_pair(CompactJson& json, const Analysis& before, const Analysis& now, const Alignment& alignment);
void write_markers(CompactJson& json, const std::vector<Marker>& markers);
void write_readings(CompactJson& json, const Runtime& runtime);

/// The flame graphs of the tree and of the heap at its peak; either may be missing.
void write_flames(CompactJson& json, const CallTree* tree, const Heap* heap);
void write_cost_centres(CompactJson& json, const Analysis& run);

}  // namespace heapscope
