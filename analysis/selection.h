// The options that every command shares, applied to a run in the one order that works.
#pragma once

#include "analysis/pattern.h"
#include "parsers/model/profile.h"

namespace heapscope {

struct Selection {
    std::optional<Breakdown> by;
    Filter filter;
    std::vector<std::string> own_modules;
    std::string since;
    std::string until;
    std::optional<std::uint32_t> capability;
    bool show_arguments = false;  // the program's own, which can hold passwords
    bool keep_overheads = false;  // leave the runtime's own costs in the tree, as exports do

    /// As options in a fixed order, for telling whether two runs were seen in the same way.
    [[nodiscard]] std::string spelling() const;
    [[nodiscard]] bool needs_time_samples() const { return capability || !since.empty() || !until.empty(); }
};

/// Also reconciles the tree. The filter is applied to the heap only, since tables and stacks of a tree each take it
/// their own way.
void apply_selection(Profile& profile, const Selection& selection);

}  // namespace heapscope
