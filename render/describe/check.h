// The result of `check`.
#pragma once

#include "analysis/compare/gate.h"
#include "render/document/document.h"

namespace heapscope {

[[nodiscard]] Document describe_check(const ComparedRun& run, const GateResult& result);

}  // namespace heapscope
