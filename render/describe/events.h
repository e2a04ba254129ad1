// The sections of a summary that only an eventlog can fill.
#pragma once

#include "analysis/phases.h"
#include "analysis/ticky.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Section describe_phases(const Phases& phases);
/// The costliest counter, in a sentence. Empty if none allocates.
[[nodiscard]] std::string ticky_verdict(const TickyRanking& ranking);
[[nodiscard]] Section describe_ticky(const TickyRanking& ranking);

}  // namespace heapscope
