// The options of commands that show one cost by call stack.
#pragma once

#include <CLI/CLI.hpp>

#include "analysis/pattern.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// `--metric time|alloc|entries`.
CLI::Option* add_metric(CLI::App& command, const std::string& flag, std::optional<Metric>& metric,
                        const std::string& help);

struct StackOptions {
    std::optional<Metric> metric;
    bool heap = false;
    std::string at;
    bool holders = false;

    void add_to(CLI::App& command);

    /// Whether the heap is meant, and not the time profile. Throws if the profile lacks the one that is.
    [[nodiscard]] bool wants_heap(const Profile& profile) const;
    /// Whether what keeps the heap is meant: if that is asked for, or if the run has snapshots and no stacks.
    [[nodiscard]] bool wants_holders(const Profile& profile) const;
    /// The census at `--at`, or the largest.
    [[nodiscard]] const Census& census(const Profile& profile) const;
};

}  // namespace heapscope
