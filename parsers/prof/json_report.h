// The JSON report of `+RTS -pj`.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

/// Takes all of the input.
void read_json_report(Input& input, Profile& profile, const ReadOptions& options);

}  // namespace heapscope
