// Each command adds itself to the command line, with the code that runs it.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>

namespace heapscope {

enum class Status : std::uint8_t { Done = 0, CheckFailed = 1, Error = 2, Inconclusive = 3 };

/// Adds all of the below, or just the `named` one, since setting up the others takes a sixth of the start-up.
/// Running `check` sets `status`, and `program` is what `record` runs.
void add_commands(CLI::App& app, Status& status, std::vector<std::string> program = {}, std::string_view named = "");

void add_record(CLI::App& app, std::vector<std::string> program);
void add_watch(CLI::App& app);
void add_snapshot(CLI::App& app);
void add_retainers(CLI::App& app);
void add_annotate(CLI::App& app);
void add_chart(CLI::App& app);
void add_summary(CLI::App& app);
void add_leaks(CLI::App& app);
void add_diff(CLI::App& app);
void add_check(CLI::App& app, Status& status);
void add_flame(CLI::App& app);
void add_report(CLI::App& app);
void add_export(CLI::App& app);

/// Only lists it in the help: its arguments do not pass through CLI11.
void add_hp2ps(CLI::App& app);
void run_hp2ps(const std::vector<std::string>& arguments);

}  // namespace heapscope
