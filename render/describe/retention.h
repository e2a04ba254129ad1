// The table of what each cost centre allocates and what stays live of it.
#pragma once

#include "analysis/heap/stacks.h"
#include "render/document/document.h"

namespace heapscope {

void add_retention(Section& section, const Retentions& retentions);

}  // namespace heapscope
