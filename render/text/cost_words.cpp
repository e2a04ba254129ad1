#include "render/text/cost_words.h"

#include <fmt/format.h>

#include "render/text/quantities.h"

namespace heapscope {

std::string_view metric_words(Metric metric) {
    constexpr std::array words{"time", "allocation", "entries"};
    return words.at(static_cast<std::size_t>(metric));
}

std::string format_cost(double amount, Metric metric, const CallTree& tree) {
    if (metric == Metric::Time) return format_seconds(amount * tree.tick);
    return metric == Metric::Allocation ? format_bytes(amount) : format_count(amount);
}

std::string_view centre_noun(std::optional<Breakdown> by) {
    if (by == Breakdown::Module) return "module";
    return by == Breakdown::File ? "file" : "cost centre";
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

}  // namespace heapscope
