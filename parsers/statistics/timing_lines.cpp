#include <algorithm>
#include <array>
#include <map>

#include "parsers/limits.h"
#include "parsers/statistics/forms.h"

namespace heapscope {
namespace {

using namespace grammar;

/// Such as `gen_1_wall_seconds`.
void read_generation_pair(StatisticsState& state, std::string_view key, double value) {
    if (!key.starts_with("gen_") || key.size() < 7 || !is_digit(key[4])) return;
    auto& generations = state.runtime.stated_generations;
    const auto number = static_cast<std::size_t>(key[4] - '0');
    generations.resize(std::max(generations.size(), number + 1));
    key.remove_prefix(6);
    if (key == "collections") generations[number].count = value;
    if (key == "par_collections") generations[number].parallel_count = value;
    if (key == "wall_seconds") generations[number].elapsed = value;
    if (key == "max_pause_seconds") generations[number].max_pause = value;
}

}  // namespace

bool read_one_line(StatisticsState& state, std::string_view line) {
    const std::size_t start = line.find("<<ghc:");
    if (start == std::string_view::npos) return false;
    std::array<double, 5> sizes{};
    std::array<Seconds, 6> times{};
    const auto phase = [](const char* name) { return decimal >> name >> '(' >> decimal >> "elapsed)"; };
    if (!matches(line.substr(start),
                 "<<ghc:" >> grouped >> "bytes," >> grouped >> "GCs," >> x3::omit[grouped] >> '/' >> grouped >>
                     "avg/max bytes residency" >> '(' >> grouped >> "samples)," >> grouped >> "M in use," >>
                     phase("INIT") >> ',' >> phase("MUT") >> ',' >> phase("GC") >> ":ghc>>" >> anything,
                 sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], times[0], times[1], times[2], times[3], times[4],
                 times[5])) {
        return false;
    }
    state.start_totals(sizes[0]);
    state.runtime.stated = {.allocated = sizes[0],
                            .max_live = sizes[2],
                            .memory_in_use = sizes[4] * statistics_megabyte,
                            .gc_count = sizes[1],
                            .major_count = sizes[3],
                            .gc_cpu = times[4],
                            .gc_elapsed = times[5],
                            .mutator_cpu = times[2],
                            .total_cpu = times[0] + times[2] + times[4],
                            .total_elapsed = times[1] + times[3] + times[5]};
    return state.ended = true;
}

bool read_pair(StatisticsState& state, std::string_view line) {
    if (state.in_list && (trim(line) == "]" || line.ends_with(" ]"))) return state.ended = true;
    const std::size_t start = line.find("(\"");
    std::string key;
    double value = 0;
    if (start == std::string_view::npos ||
        !matches(line.substr(start), x3::lexeme["(\"" >> +~x3::char_('"') >> '"'] >> ',' >> '"' >> decimal >> "\")",
                 key, value) ||
        value > static_cast<double>(limits::plausible_bytes))
        return false;
    if (key == "bytes allocated") state.start_totals(value);
    state.in_list = state.in_list || key == "bytes allocated";
    if (!state.in_list || state.ended) return false;

    RuntimeTotals& totals = state.runtime.stated;
    static const std::map<std::string_view, std::optional<double> RuntimeTotals::*> figures{
        {"num_GCs", &RuntimeTotals::gc_count},
        {"max_bytes_used", &RuntimeTotals::max_live},
        {"num_byte_usage_samples", &RuntimeTotals::major_count},
        {"copied_bytes", &RuntimeTotals::copied},
        {"max_slop_bytes", &RuntimeTotals::slop},
        {"GC_cpu_seconds", &RuntimeTotals::gc_cpu},
        {"GC_wall_seconds", &RuntimeTotals::gc_elapsed},
        {"mut_cpu_seconds", &RuntimeTotals::mutator_cpu},
        {"total_cpu_seconds", &RuntimeTotals::total_cpu},
        {"total_wall_seconds", &RuntimeTotals::total_elapsed}};
    if (const auto figure = figures.find(key); figure != figures.end()) totals.*figure->second = value;
    if (key == "n_capabilities")
        state.runtime.capabilities = static_cast<std::uint32_t>(std::clamp(value, 1.0, 65535.0));
    if (key == "work_balance" && state.runtime.capabilities > 1) totals.balance = std::min(1.0, value);
    read_generation_pair(state, key, value);
    if (key == "peak_megabytes_allocated") totals.memory_in_use = value * statistics_megabyte;
    if (key.ends_with("max_pause_seconds") && !contains(key, "concurrent"))
        totals.max_pause = std::max(totals.max_pause.value_or(0), value);
    if (key.starts_with("gen_") && key.ends_with("_wall_seconds")) state.pause_time += value;
    // Before GHC 8.6 there are no totals, so they are summed until the stated ones come.
    if (key.starts_with("init_") || key.starts_with("mut") || key.starts_with("GC_")) {
        auto& total = key.ends_with("cpu_seconds") ? totals.total_cpu : totals.total_elapsed;
        total = total.value_or(0) + value;
    }
    return true;
}

}  // namespace heapscope
