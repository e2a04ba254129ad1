// Makes one series, with both clocks, of the censuses in a run's eventlog and in its .hp file.
#pragma once

#include "parsers/model/profile.h"

namespace heapscope {

/// The two files of one run hold the same censuses, though either may have lost some.
[[nodiscard]] bool share_censuses(const Heap& logged, const Heap& hp);

/// Adds the .hp file's heap and marks to what `run` has from its eventlog, if it has one.
void add_hp_censuses(Profile& run, Heap hp, std::vector<Marker> marks);

/// Gives censuses that have only a wall time a mutator time too: the wall time outside GC pauses.
void subtract_pauses(Heap& heap, const Runtime& runtime);

}  // namespace heapscope
