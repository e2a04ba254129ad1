#include "render/describe/resources.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/ranking.h"
#include "parsers/unicode.h"
#include "render/describe/holders.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

std::string states_of(const ThreadGroup& group) {
    std::vector<std::pair<std::string, std::int64_t>> states(group.states.begin(), group.states.end());
    std::ranges::stable_sort(states, std::greater{}, [](const auto& state) { return state.second; });
    std::vector<std::string> parts;
    for (const auto& [state, count] : first_of(states, 3))
        parts.push_back(states.size() == 1 ? state
                                           : fmt::format("{} {}", format_count(static_cast<double>(count)), state));
    return fmt::format("{}", fmt::join(parts, ", "));
}

Finding describe_thread_leak(const ThreadGroup& group) {
    const std::int64_t finished = std::max<std::int64_t>(0, group.started - group.alive);
    Finding finding{fmt::format("{} {} started and {} finished.", format_count(static_cast<double>(group.started)),
                                group.label.empty() ? "threads without a label" : quote_name(group.label) + " threads",
                                finished == 0 ? "none" : "only " + format_count(static_cast<double>(finished)))};
    if (!group.states.empty())
        finding.details.push_back(fmt::format("At the end, those that were left were {}{}.",
                                              group.states.size() > 1 ? "as follows: " : "",
                                              printable(states_of(group))));
    finding.details.emplace_back(advice_for(Cause::BlockedThreads));
    if (group.label.empty())
        finding.details.emplace_back("Name threads with labelThread where they are started, to see which these are.");
    return finding;
}

}  // namespace

Table describe_threads(const Profile& run) {
    const std::vector<ThreadGroup> groups = thread_groups_of(run);
    const bool is_telling = std::ranges::any_of(
        groups, [](const ThreadGroup& group) { return std::max(group.started, group.alive) >= 10; });
    Table table{.key = "threads",
                .label = is_telling ? "Threads by label, and those that were alive at the end" : "",
                .columns = {{"", "Label", Unit::Name},
                            {"label"},
                            {"started", "Started", Unit::Count},
                            {"alive", "Alive", Unit::Count},
                            {"most_alive", "At most", Unit::Count, 3},
                            {"", "Over time", Unit::Sparkline, 2},
                            {"state", "State", Unit::Text, 1}}};
    for (const ThreadGroup& group : groups) {
        const std::vector<double> alive = alive_over_time(group);
        std::vector<double> sparkline;
        for (std::size_t i = 1; i <= 16 && !alive.empty(); ++i) sparkline.push_back(alive[(alive.size() - 1) * i / 16]);
        table.rows.push_back({group.label.empty() ? "(no label)" : group.label, if_given(group.label),
                              alive.empty() ? Value() : Value(group.started), group.alive,
                              alive.empty() ? Value() : Value(std::ranges::max(alive)),
                              alive.empty() ? Value() : Value(sparkline), if_given(states_of(group))});
    }
    return table;
}

Finding describe_resource_leak(const ResourceLeak& leak, const Analysis& run) {
    if (leak.resource == Resource::Threads) return describe_thread_leak(leak.threads);
    Finding finding{fmt::format("Memory outside the Haskell heap keeps growing, by {} since {} ({}/s).",
                                format_bytes(leak.growth), format_seconds(leak.since),
                                format_bytes(leak.growth / (leak.until - leak.since)))};
    finding.details.emplace_back(
        run.profile().heap && do_finalisers_grow(*run.profile().heap, run.heap_figures())
            ? "Weak pointers and finalisers grow in the heap too, so this is most likely memory behind ForeignPtrs "
              "that are still reachable. heapscope retainers --of WEAK shows what keeps them."
            : "No finalisers pile up in the heap, so this is most likely memory from malloc or a C library that is "
              "never freed. Pair each allocation with its free, as bracket or a ForeignPtr does; heaptrack shows which "
              "call allocates.");
    return finding;
}

}  // namespace heapscope
