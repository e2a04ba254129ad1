// Gets the runs of a suite's scenarios, from their files or by recording their commands.
#pragma once

#include <filesystem>
#include <map>

#include "analysis/compare/suite.h"
#include "capture/probe.h"
#include "cli/options/input.h"

namespace heapscope {

class ScenarioRuns {
public:
    /// The run folders go into `folder`. If that is empty, they go into a temporary one that lasts as long as this
    /// does.
    ScenarioRuns(const InputOptions& input, std::filesystem::path folder) : input_(input), folder_(std::move(folder)) {}
    ScenarioRuns(const ScenarioRuns&) = delete;
    ScenarioRuns& operator=(const ScenarioRuns&) = delete;
    ~ScenarioRuns();

    /// Throws if the program fails or is interrupted.
    [[nodiscard]] std::vector<Analysis> next(const Scenario& scenario);

private:
    struct Program {
        Command command;
        Build build;
        int runs = 0;
    };

    [[nodiscard]] Analysis record(const Scenario& scenario);

    const InputOptions& input_;
    std::filesystem::path folder_;
    bool is_temporary_ = false;
    std::map<std::string, Program> programs_;  // by scenario, so that each is built once
};

}  // namespace heapscope
