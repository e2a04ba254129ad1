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

/// The name for a verdict, such as `GHC.Types.: (list cells)`. Only names that few readers know get such words.
[[nodiscard]] std::string quote_with_meaning(const Name& name);

/// Follows a name such as `main11` or `lvl8`.
constexpr std::string_view floated_out_words =
    "is a name that the optimiser gave to an expression that it lifted out of a function, so it has no source. The "
    "name before the number, if it is one of yours, is that function, and otherwise its caller in the stack is. To see "
    "your own names, build that module with -fprof-auto-top, or put an SCC on the expression.";

/// For any band of such a profile.
[[nodiscard]] BandNote general_note(Breakdown breakdown);
[[nodiscard]] std::string_view next_profile(Breakdown breakdown);

}  // namespace heapscope
