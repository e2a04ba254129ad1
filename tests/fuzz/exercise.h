// What the fuzzers do with an input: read it, analyse it in every way, and write every result.
#pragma once

#include <string_view>

namespace heapscope::test {

/// `target` is hp, prof, json, statistics, eventlog, snapshot, baseline or config. An Error is a good outcome; a broken
/// invariant throws std::logic_error. Returns false if the input is of another target's format.
bool exercise(std::string_view target, std::string_view bytes);

}  // namespace heapscope::test
