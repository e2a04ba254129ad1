#include "cli/options/stacks.h"

#include "analysis/heap/stacks.h"
#include "analysis/tree/summary.h"
#include "analysis/window.h"
#include "cli/options/choice.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

const Choices<Metric> metric_choices{
    {"time", Metric::Time}, {"alloc", Metric::Allocation}, {"entries", Metric::Entries}};

}  // namespace

CLI::Option* add_metric(CLI::App& command, const std::string& flag, std::optional<Metric>& metric,
                        const std::string& help) {
    return add_choice(command, flag, metric, metric_choices, help);
}

void StackOptions::add_to(CLI::App& command) {
    CLI::Option* const cost =
        add_metric(command, "--metric", metric, "The cost of a time profile to show (default: time)");
    CLI::Option* const of_heap =
        command.add_flag("--heap", heap, "The heap, even if there is a time profile too")->excludes(cost);
    CLI::Option* const moment =
        command.add_option("--at", at, "The heap at this time or marker (default: at its peak)")
            ->type_name("WHEN")
            ->excludes(cost);
    command.add_flag("--holders", holders, "What keeps what in the largest snapshot")->excludes(cost, of_heap, moment);
}

bool StackOptions::wants_holders(const Profile& profile) const {
    const bool has_stacks = profile.tree || (profile.heap && profile.heap->breakdown == Breakdown::Stack);
    return holders || (!profile.snapshots.empty() && !has_stacks && !metric && !heap && at.empty());
}

bool StackOptions::wants_heap(const Profile& profile) const {
    const bool of_heap = heap || !at.empty() || (!metric && !profile.tree);
    if (of_heap && !profile.heap)
        throw Error("{}: this has {}; +RTS -hc gives a heap profile by stack, in a build with -prof", profile.file,
                    profile.tree ? "no heap profile" : "neither a time profile (+RTS -p) nor a heap profile");
    if (!of_heap) require_tree(profile);
    return of_heap;
}

const Census& StackOptions::census(const Profile& profile) const {
    return census_at(*profile.heap,
                     at.empty() ? std::nullopt : std::optional(resolve_moment("--at", at, profile.markers)));
}

}  // namespace heapscope
