// The interactive report: one HTML file with its script, its styles and its data inside.
#pragma once

#include "parsers/model/profile.h"
#include "render/sink.h"

namespace heapscope {

/// Trees must be reconciled. The shape of the data is declared in render/web/data.ts.
void write_page(Profile profile, std::optional<Profile> baseline, const Sink& sink);

}  // namespace heapscope
