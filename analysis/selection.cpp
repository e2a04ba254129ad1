#include "analysis/selection.h"

#include <algorithm>

#include "analysis/heap/grouping.h"
#include "analysis/tree/prepare.h"
#include "analysis/window.h"

namespace heapscope {

void apply_selection(Profile& profile, const Selection& selection) {
    if (profile.digest) return;  // a stored baseline had it applied when it was saved
    if (selection.capability) keep_capability(profile, *selection.capability);
    apply_window(profile, resolve_window(selection.since, selection.until, profile.markers));

    // With both a heap and a tree, it is enough that one of them can be grouped so.
    const auto by = selection.by;
    const bool groups_tree = by && profile.tree && (!profile.heap || can_group_centres(*by));
    if (profile.heap) {
        const bool leaves_heap = groups_tree && by != profile.heap->breakdown &&
                                 std::ranges::count(possible_groupings(*profile.heap), *by) == 0;
        select_bands(*profile.heap, leaves_heap ? std::nullopt : by, selection.filter);
    }
    if (!profile.tree) return;
    settle(*profile.tree);
    charge_to_own_modules(*profile.tree, selection.own_modules);
    if (groups_tree) group_centres(*profile.tree, *by);
}

}  // namespace heapscope
