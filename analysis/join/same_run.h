// Tells whether two files come from one run, by all that they say of themselves.
#pragma once

#include "parsers/model/profile.h"

namespace heapscope {

/// What shows that they do not, or nothing. `a` is of the earlier kind of file, in the order of `FileKind`.
[[nodiscard]] std::string_view sign_of_two_runs(const Profile& a, const Profile& b);

}  // namespace heapscope
