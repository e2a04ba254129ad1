// Gives a heap's bands the names that the run's other files know.
#pragma once

#include <map>

#include "parsers/model/profile.h"
#include "parsers/model/snapshot.h"

namespace heapscope {

/// Replaces the cut names of -hc with the report's whole stacks. False if the report is of another build.
[[nodiscard]] bool name_stacks(Heap& heap, const CallTree& tree);

/// Names -hi bands by their info tables, as in `step (Int, THUNK_2_0) Main.hs:12:5-20`. The rest keep their address.
void name_info_tables(Heap& heap, const std::map<std::uint64_t, InfoTable>& tables);

/// The report lists only the last census's retainer sets, under ids that other censuses use for other sets. So this
/// records those sets in `Heap::last_retainers`, and renames a band only if its text never stood for two sets.
void name_retainers(Heap& heap, const std::map<std::uint32_t, RetainerSet>& sets);

/// IPE records know where constructors are made, which an executable does not say.
void name_kinds(std::vector<Snapshot>& snapshots, const std::map<std::uint64_t, InfoTable>& tables);

}  // namespace heapscope
