// Profiles in the formats of other tools. Each keeps the totals.
#pragma once

#include <span>

#include "parsers/model/profile.h"
#include "render/sink.h"

namespace heapscope {

/// A tree to export, which is either a time profile or one census.
struct StackExport {
    const CallTree& tree;
    std::string title;
    bool is_heap = false;
    std::vector<Metric> metrics;  // the first is the one that a viewer opens, and the only one in folded stacks
};

void write_pprof(const StackExport& stacks, const Sink& sink);
void write_speedscope(const StackExport& stacks, const Sink& sink);
void write_folded(const StackExport& stacks, const Sink& sink);
/// One row for each stack.
void write_tree_csv(const CallTree& tree, const Sink& sink);

/// One row for each band in each census.
void write_heap_csv(const Heap& heap, std::span<const Census> censuses, const Sink& sink);
/// In the narrower syntax that hp2ps accepts.
void write_hp(const Profile& profile, std::span<const Census> censuses, const Sink& sink);

}  // namespace heapscope
