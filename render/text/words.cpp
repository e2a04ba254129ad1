#include "render/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/heap/figures.h"
#include "render/text/quantities.h"

namespace heapscope {

std::string_view breakdown_words(Breakdown breakdown) {
    constexpr std::array words{"band",         "cost-centre stack", "module",          "closure description", "type",
                               "retainer set", "biography",         "closure type",    "info table",          "era",
                               "cost centre",  "package",           "source location", "source file"};
    return words.at(static_cast<std::size_t>(breakdown));
}

std::string_view clock_words(Clock clock) {
    constexpr std::array words{"mutator CPU time", "wall time", "census number"};
    return words.at(static_cast<std::size_t>(clock));
}

std::string title_for(const Run& run, std::string subject) {
    if (!run.program.empty()) return fmt::format("{}: {}", run.program, subject);
    subject.front() = static_cast<char>(std::toupper(subject.front()));
    return subject;
}

std::string heap_subject(Breakdown breakdown) {
    return breakdown == Breakdown::Unknown ? "heap" : fmt::format("heap by {}", breakdown_words(breakdown));
}

std::string band_label(const Band& band) {
    return band.left_out > 0 && band.name.empty() ? count_of(band.left_out, "other band") : band.name;
}

std::string_view metric_words(Metric metric) {
    constexpr std::array words{"time", "allocation", "entries"};
    return words.at(static_cast<std::size_t>(metric));
}

std::string format_cost(double amount, Metric metric, const CallTree& tree) {
    return metric == Metric::Time         ? format_seconds(amount * tree.tick)
           : metric == Metric::Allocation ? format_bytes(amount)
                                          : format_count(amount);
}

std::string_view centre_noun(std::optional<Breakdown> by) {
    return by == Breakdown::Module ? "module" : by == Breakdown::File ? "file" : "cost centre";
}

std::string frame_label(const Frame& frame, const CallTree& tree) {
    if (frame.centre != no_id) return tree.centres[frame.centre].name();
    return frame.merged == 0 ? "all" : fmt::format("({} more)", format_count(static_cast<double>(frame.merged)));
}

std::string overhead_note(const std::vector<Overhead>& overheads, Metric metric, const CallTree& tree) {
    std::string parts;
    for (const auto& [name, cost] : overheads) {
        if (cost[metric] > 0)
            parts += fmt::format("{}{} {}", parts.empty() ? "" : ", ", name, format_cost(cost[metric], metric, tree));
    }
    return parts.empty() ? "" : fmt::format("Outside the program, and not drawn: {}.", parts);
}

Seconds suggested_interval(const Heap& heap) {
    const Seconds length = heap.closed.value_or(heap.censuses.empty() ? 0.1 : heap.censuses.back().time);
    // The timer ticks every millisecond at best; -i0 takes a census at every collection.
    return length >= 0.5 ? 0.01 : length >= 0.05 ? 0.001 : 0;
}

std::string census_shortage(const Heap& heap) {
    const auto& censuses = heap.censuses;
    if (heap.clock == Clock::Sequence || (!censuses.empty() && censuses.back().time > censuses.front().time)) return "";
    if (censuses.empty() && !heap.closed && heap.clock == Clock::Mutator) {
        return "the profile has no censuses: the run was stopped before it wrote one. Let it finish, or take them more "
               "often with +RTS -i0.01";
    }
    return fmt::format("the profile has {}. Take them more often with +RTS -i{}, or give the program more work",
                       censuses.empty()       ? "no censuses"
                       : censuses.size() == 1 ? "only one census"
                                              : "censuses of only one moment",
                       suggested_interval(heap));
}

std::string naming_shortage(const Heap& heap) {
    const double share = unnamed_share(heap);
    if (share == 0) return "";
    if (heap.info_tables.empty())
        return "the bands are bare addresses. The eventlog (+RTS -l) of a build with -finfo-table-map names them";
    return fmt::format(
        "{} of the heap has only an address, because it belongs to the runtime or to libraries built without "
        "-finfo-table-map",
        format_percent(100 * share));
}

std::string shortage_of(const Profile& profile) {
    if (profile.heap) {
        const std::string of_censuses = census_shortage(*profile.heap);
        return of_censuses.empty() ? naming_shortage(*profile.heap) : of_censuses;
    }
    if (profile.tree || profile.runtime || profile.digest || !profile.ticky.empty() || !profile.diagnostics.complete())
        return "";
    if (profile.format == FileKind::Prof)
        return "this holds a retainer profile's sets but no report; name the run's .hp file beside it, or add +RTS -p";
    return "the eventlog holds no measurements; +RTS -l records the collector, -hT the heap, and -p the time";
}

}  // namespace heapscope
