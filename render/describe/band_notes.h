// What GHC's band names mean, and what usually makes such a band grow.
#pragma once

#include <string>

#include "parsers/model/heap.h"

namespace heapscope {

struct BandNote {
    std::string_view what;
    std::string_view advice;  // the usual cause, and its cure
};

/// Nothing if the name is the program's own and says nothing more.
[[nodiscard]] std::optional<BandNote> note_on(const Name& name, Breakdown breakdown);

/// For any band of such a profile.
[[nodiscard]] BandNote general_note(Breakdown breakdown);
[[nodiscard]] std::string_view next_profile(Breakdown breakdown);

}  // namespace heapscope
