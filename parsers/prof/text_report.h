// The text report, in every layout since GHC 6.
#pragma once

#include "parsers/input/input.h"
#include "parsers/model/profile.h"
#include "parsers/read_options.h"

namespace heapscope {

constexpr std::string_view text_report_title = "Time and Allocation Profiling Report";

/// Goes on from the line with the title or, in an excerpt, from the one with the total time.
void read_text_report(const std::string& first_line, Input& input, Profile& profile, const ReadOptions& options);

}  // namespace heapscope
