// Judges several named workloads against one baseline.
#pragma once

#include <functional>

#include "analysis/compare/comparison.h"

namespace heapscope {

struct Scenario {
    std::string name;
    std::vector<std::string> command;  // either this, or the next
    std::vector<std::string> files;
    std::optional<Bytes> census_every;
    bool time_only = false;  // no censuses, so that pauses and times are true
    std::size_t runs = 1;
    std::size_t most_runs = 5;  // if fewer cannot tell
    Policy policy;              // the suite's, with its own on top

    [[nodiscard]] std::string command_digest() const;
};

enum class Standing : std::uint8_t { Compared, NoBaseline, New, CommandChanged };

struct Spread {
    double median = 0;
    double lowest = 0;
    double highest = 0;
};

/// Also stands for the one run of a plain check, which has no name.
struct JudgedScenario {
    std::string name;
    std::vector<Analysis> runs;  // the most typical is first
    Comparison comparison;
    Standing standing = Standing::Compared;
    std::optional<double> work;
    std::optional<Baseline> baseline;
    std::vector<Measurements> to_save;  // empty if it must not be saved

    /// What a figure is divided by, if the scenario counts its work and the figure adds up with that.
    [[nodiscard]] std::optional<double> work_for(Figure figure) const {
        return figure == Figure::Allocation || figure == Figure::Time ? work : std::nullopt;
    }
    /// For each unit of that work. Nothing unless all runs have the figure.
    [[nodiscard]] std::optional<Spread> spread_of(Figure figure) const;
};

struct JudgedSuite {
    std::vector<JudgedScenario> scenarios;
    std::vector<std::string> removed;                         // those that only the baseline has
    std::vector<std::pair<std::string, std::string>> broken;  // those that could not be run, each with the error

    [[nodiscard]] Verdict verdict() const;
};

/// Gives the runs of a scenario's files, or one more run of its command.
using ScenarioRunner = std::function<std::vector<Analysis>(const Scenario&)>;

/// `stored` is the whole suite's baseline, if there is one. A command is run again while noise is all that keeps the
/// verdict open.
[[nodiscard]] JudgedScenario judge_scenario(const Scenario& scenario,
                                            const std::optional<std::vector<Baseline>>& stored, bool is_to_be_saved,
                                            const ScenarioRunner& run);

/// Judges the `chosen` among `all`. One that cannot be run is listed as broken, and it throws only if none can be.
[[nodiscard]] JudgedSuite judge_suite(std::span<const Scenario> chosen, std::span<const Scenario> all,
                                      const std::optional<std::vector<Baseline>>& stored, bool is_to_be_saved,
                                      const ScenarioRunner& run);

/// What to save: these runs, and from `earlier` the scenarios that still exist and were not run. Empty unless all may
/// be.
[[nodiscard]] std::vector<Measurements> next_baseline(const JudgedSuite& suite, std::span<const Scenario> scenarios,
                                                      std::span<const Baseline> earlier);

}  // namespace heapscope
