// The words for a run's total figures, and for a change in one.
#pragma once

#include "analysis/compare/change.h"
#include "render/document/document.h"

namespace heapscope {

/// `peak heap`, `allocation` and so on.
[[nodiscard]] std::string_view figure_words(Figure figure);

[[nodiscard]] Unit unit_of(Figure figure);

/// `rose 42% from 4.10 MiB to 5.82 MiB`.
[[nodiscard]] std::string change_words(Figure figure, double before, double now);

}  // namespace heapscope
