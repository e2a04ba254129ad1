// heapscope.toml, and the flags that go on top of it.
#pragma once

#include <CLI/CLI.hpp>

#include <array>

#include "storage/config.h"

namespace heapscope {

class PolicyOptions {
public:
    /// `--config`, and the flags that decide whether growth is a leak.
    void add_leak_rules(CLI::App& command);
    /// Those, and the budgets.
    void add_all_rules(CLI::App& command);
    [[nodiscard]] Policy load() const { return load_with_scenarios().policy; }
    /// The flags go on top of each scenario's rules too.
    [[nodiscard]] Configuration load_with_scenarios() const;
    /// Empty if there is none.
    [[nodiscard]] std::string config_file() const;

private:
    void apply_flags(Policy& policy) const;

    std::string config_;
    std::array<std::vector<std::string>, budget_names.size()> totals_;
    std::vector<std::string> bands_;
    std::vector<std::string> centres_;
    std::vector<std::string> accepted_;
    std::optional<double> floor_;
    bool no_leaks_ = false;
    bool allow_unfinished_ = false;
};

}  // namespace heapscope
