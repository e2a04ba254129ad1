// Analyses what a fuzzer's input gave in every way, and writes every result.
#pragma once

#include <functional>

#include "analysis/compare/suite.h"

namespace heapscope::test {

/// A refusal is a right answer, so this passes over an Error.
void attempt(const std::function<void()>& action);

/// A small run that leaks, for inputs that are not runs themselves.
const Analysis& reference_run();

void use_every_way(const Analysis& run);
void compare_every_way(const Analysis& now, const Baseline& before, const Policy& policy);
/// Each scenario's run is the reference run. Nothing is started.
void judge_every_way(const std::vector<Scenario>& scenarios, const std::optional<std::vector<Baseline>>& stored);

}  // namespace heapscope::test
