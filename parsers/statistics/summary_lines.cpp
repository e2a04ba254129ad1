#include <algorithm>

#include "parsers/statistics/forms.h"

namespace heapscope {
namespace {

using namespace grammar;

constexpr std::size_t size_column = 16;  // the width to which -s pads its sizes
constexpr auto seconds = decimal >> 's';

/// The number before `words`. The program's own output may precede it on the line.
std::optional<double> number_before(std::string_view line, std::string_view words) {
    const std::size_t end = line.find(words);
    if (end == std::string_view::npos) return std::nullopt;
    line = line.substr(0, end);
    double number = 0;
    return matches(line.substr(line.find_last_of(" \t") + 1), grouped, number) ? std::optional(number) : std::nullopt;
}

/// A line of -s that an excerpt can start with.
bool is_summary_line(std::string_view line) {
    return number_before(line, " bytes copied during GC") || number_before(line, " bytes maximum ") ||
           contains(line, " total memory in use (") || (contains(line, "Gen ") && contains(line, " colls,")) ||
           (contains(line, " time ") && line.ends_with("s elapsed)"));
}

void lose_line(StatisticsState& state, std::string_view what) {
    state.lost_line = true;
    state.profile.diagnostics.damage(
        fmt::format("line {}: {} cannot be read; other output may have broken into it, which +RTS -sFILE avoids",
                    state.line_number, what));
}

void add_generation(StatisticsState& state, std::uint64_t generation, double count) {
    if (generation != (state.oldest ? *state.oldest + 1 : 0)) lose_line(state, "an earlier generation's line");
    RuntimeTotals& totals = state.runtime.stated;
    totals.gc_count = totals.gc_count.value_or(0) + count;
    totals.major_count = count;
    state.runtime.stated_generations.push_back({count});
    state.oldest = generation;
}

bool read_parallelism(StatisticsState& state, std::string_view line) {
    if (double percent = 0; ends_in(line, "Parallel GC work balance:" >> decimal >> '%' >> anything, percent))
        state.runtime.stated.balance = std::min(1.0, percent / 100);
    if (std::uint64_t count = 0; contains(line, "TASKS:") && ends_in(line, "using -N" >> natural >> ')', count))
        state.runtime.capabilities = std::clamp<std::uint64_t>(count, 1, UINT16_MAX);
    return contains(line, "work balance:") || contains(line, "TASKS:");
}

bool read_sizes(StatisticsState& state, std::string_view line) {
    RuntimeTotals& totals = state.runtime.stated;
    const auto take_size = [&](std::string_view words, std::optional<double>& figure, double unit = 1) {
        if (state.padded && line.find(words) < size_column) return false;  // the rest of a line cut in its number
        const auto number = number_before(line, words);
        if (number) figure = figure.value_or(0) + *number * unit;  // GHC 6.6 has two lines of bytes copied
        return number.has_value();
    };
    return take_size(" bytes copied during GC", totals.copied) ||
           take_size(" bytes maximum residency", totals.max_live) || take_size(" bytes maximum slop", totals.slop) ||
           take_size(" MiB total memory in use", totals.memory_in_use, statistics_megabyte) ||
           take_size(" MB total memory in use", totals.memory_in_use, statistics_megabyte) ||
           take_size(" Mb total memory in use", totals.memory_in_use, statistics_megabyte);
}

/// The lines of each generation, and of the times in all.
bool read_times(StatisticsState& state, std::string_view line) {
    RuntimeTotals& totals = state.runtime.stated;
    std::uint64_t generation = 0;
    double count = 0;
    double parallel = 0;
    Seconds cpu = 0;
    Seconds elapsed = 0;
    Seconds longest = 0;
    const auto times = x3::lit("time") >> seconds >> '(' >> seconds >> "elapsed)";
    if (ends_in(line,
                "Gen" >> natural >> grouped >> "colls," >> grouped >> "par" >> seconds >> seconds >>
                    x3::omit[seconds] >> seconds,
                generation, count, parallel, cpu, elapsed, longest)) {
        add_generation(state, generation, count);
        state.runtime.stated_generations.back() = {count, parallel, elapsed, longest};
        state.pause_time += elapsed;
        totals.max_pause = std::max(totals.max_pause.value_or(0), longest);
    } else if (ends_in(line, "Gen" >> x3::omit[natural >> grouped >> "syncs," >> seconds >> seconds] >> seconds,
                       longest)) {
        totals.max_pause = std::max(totals.max_pause.value_or(0), longest);
    } else if (ends_in(line, "Generation" >> natural >> ':' >> grouped >> "collections" >> anything, generation,
                       count) ||
               ends_in(line, grouped >> "collections in generation" >> natural >> anything, count,
                       generation)) {  // GHC 6
        add_generation(state, generation, count);
    } else if (ends_in(line, "MUT" >> times, cpu, elapsed)) {
        totals.mutator_cpu = cpu;
    } else if (!contains(line, "CONC GC") && ends_in(line, "GC" >> times, cpu, elapsed)) {
        std::tie(totals.gc_cpu, totals.gc_elapsed) = std::tie(cpu, elapsed);
    } else if (ends_in(line, "Total" >> times, cpu, elapsed)) {
        std::tie(totals.total_cpu, totals.total_elapsed) = std::tie(cpu, elapsed);
        state.ended = true;
        if (totals.allocated && totals.major_count > 0 && !totals.max_live) lose_line(state, "the maximum residency");
    } else {
        for (const std::string_view words : {"bytes copied", "maximum residency", "total memory in use", " colls,"}) {
            if (contains(line, words)) lose_line(state, fmt::format("the line with `{}`", trim(words)));
        }
        return false;
    }
    return true;
}

}  // namespace

bool read_summary(StatisticsState& state, std::string_view line) {
    constexpr std::string_view first_words = " bytes allocated in the heap";
    if (const auto allocated = number_before(line, first_words)) {
        state.start_totals(*allocated);
        state.in_summary = true;
        state.padded = line.find(first_words) == size_column;
    }
    if (!state.in_summary && !state.ended && is_summary_line(line)) {
        state.in_summary = true;
        state.profile.diagnostics.damage(
            fmt::format("line {}: the statistics lack their first lines, from `bytes allocated in the heap` on, so "
                        "those figures are missing",
                        state.line_number));
    }
    return state.in_summary && !state.ended &&
           (read_sizes(state, line) || read_parallelism(state, line) || read_times(state, line));
}

}  // namespace heapscope
