// The JSON report of `+RTS -pj`.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// Leaves `input` after the report's last brace.
void read_json_report(Input& input, Profile& profile);

}  // namespace heapscope
