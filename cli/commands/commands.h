// The commands. Each defines its own options, and the code that runs it.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>

namespace heapscope {

enum class Status : std::uint8_t { Done = 0, CheckFailed = 1, Error = 2, Inconclusive = 3 };

/// Adds all commands, or just the `named` one, since setting up the others takes a sixth of the start-up.
/// Running `check` sets `status`, and `program` is what `record` runs.
void add_commands(CLI::App& app, Status& status, std::vector<std::string> program = {}, std::string_view named = "");

void define_record(CLI::App& command, std::vector<std::string> program);
void define_watch(CLI::App& command);
void define_snapshot(CLI::App& command);
void define_retainers(CLI::App& command);
void define_annotate(CLI::App& command);
void define_chart(CLI::App& command);
void define_summary(CLI::App& command);
void define_leaks(CLI::App& command);
void define_diff(CLI::App& command);
void define_check(CLI::App& command, Status& status);
void define_flame(CLI::App& command);
void define_report(CLI::App& command);
void define_export(CLI::App& command);

/// Only gives it its help: its arguments do not pass through CLI11.
void define_hp2ps(CLI::App& command);
void run_hp2ps(const std::vector<std::string>& arguments);

}  // namespace heapscope
