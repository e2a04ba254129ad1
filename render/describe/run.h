// The part of every document that says which run it is about.
#pragma once

#include "render/document/document.h"

namespace heapscope {

/// A document with the profile's title, warnings and `run` section.
[[nodiscard]] Document start_document(const Profile& profile, const std::string& subject);

}  // namespace heapscope
