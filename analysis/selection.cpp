#include "analysis/selection.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/heap/grouping.h"
#include "analysis/retainers/censuses.h"
#include "analysis/tree/grouping.h"
#include "analysis/tree/reconcile.h"
#include "analysis/window.h"
#include "parsers/unicode.h"

namespace heapscope {

namespace {

/// A mistyped pattern would otherwise look like good news.
void warn_of_empty_selection(Profile& profile, const Filter& filter) {
    const bool no_band = !profile.heap || std::ranges::all_of(profile.heap->bands, [](const Band& band) {
        return band.name.is_remainder();
    });
    const bool no_centre = !profile.tree || std::ranges::none_of(profile.tree->centres, [&](const CostCentre& centre) {
        return passes(filter, centre);
    });
    if (!filter.empty() && no_band && no_centre && profile.ticky.empty())
        profile.diagnostics.note(profile.file + ": --include and --exclude leave no band or cost centre");
}

}  // namespace

std::string Selection::spelling() const {
    std::vector<std::string> options;
    const auto add = [&](std::string_view flag, const std::vector<std::string>& values) {
        for (const std::string& value : std::set(values.begin(), values.end())) {
            if (!value.empty()) options.push_back(fmt::format("{} {}", flag, value));
        }
    };
    if (by) add("--by", {std::string(option_word(*by))});
    if (capability) add("--capability", {std::to_string(*capability)});
    add("--include", filter.include);
    add("--exclude", filter.exclude);
    add("--own", own_modules);
    add("--since", {since});
    add("--until", {until});
    return valid_utf8(fmt::format("{}", fmt::join(options, " ")));
}

void apply_selection(Profile& profile, const Selection& selection) {
    if (selection.show_arguments) profile.run.command = profile.run.whole_command;
    if (selection.capability) keep_capability(profile, *selection.capability);
    // Snapshots stand in for a heap profile where there is none, and only they know what objects point to.
    if (!profile.snapshots.empty() && (profile.format == FileKind::Snapshot || selection.by == Breakdown::TwoLevel)) {
        profile.heap = heap_of_snapshots(profile.snapshots, selection.by);
        profile.markers.clear();
    }
    apply_window(profile, resolve_window(selection.since, selection.until, profile.markers));

    // With both a heap and a tree, it is enough that one of them can be grouped so.
    const auto by = selection.by;
    const bool groups_tree = by && profile.tree && (!profile.heap || can_group_centres(*by));
    if (profile.heap) {
        const bool leaves_heap = groups_tree && by != profile.heap->breakdown &&
                                 std::ranges::count(possible_groupings(*profile.heap), *by) == 0;
        select_bands(*profile.heap, leaves_heap ? std::nullopt : by, selection.filter);
    }
    warn_of_empty_selection(profile, selection.filter);
    if (!profile.tree) return;
    reconcile(*profile.tree);
    charge_to_own_modules(*profile.tree, selection.own_modules);
    if (groups_tree) group_centres(*profile.tree, *by);
}

}  // namespace heapscope
