// The part of every document that says which run it is about.
#pragma once

#include "analysis/compare/comparison.h"
#include "render/document/document.h"

namespace heapscope {

/// A document with the profile's title, warnings and `run` section.
[[nodiscard]] Document start_document(const Profile& profile, const std::string& subject);

[[nodiscard]] Tone tone_of(Verdict verdict);

/// A sentence on what the selection left out of a verdict, to follow it. Empty if that is nothing.
[[nodiscard]] std::string coverage_of(const Analysis& run);

}  // namespace heapscope
