// Reads the names of bands. Each is parsed once, into a typed Name.
#pragma once

#include <span>

#include "parsers/model/heap.h"

namespace heapscope {

[[nodiscard]] Name parse_name(std::string_view label, Breakdown breakdown);

/// Whether these are the runtime's lists of C finalisers, which free foreign memory.
[[nodiscard]] bool is_c_finaliser_list(const Name& name);

/// `Module.label`, as a retainer set lists it.
[[nodiscard]] CostCentre parse_cost_centre(std::string_view text);

/// Files do not always state their breakdown. This takes it from the RTS flags, or else from the shape of the labels.
[[nodiscard]] Breakdown infer_breakdown(const std::vector<std::string>& rts_flags,
                                        std::span<const std::string_view> labels);

}  // namespace heapscope
