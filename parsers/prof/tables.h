// The two tables of a text report: cost centres, then stacks.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"

namespace heapscope {

/// Fills the profile's tree, whose totals are already there, from the rest of the input.
void read_prof_tables(Input& input, Profile& profile, unsigned threads);

}  // namespace heapscope
