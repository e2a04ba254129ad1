#include "parsers/statistics/reader.h"

#include <algorithm>
#include <array>

#include "parsers/command_line.h"
#include "parsers/input/pasted.h"
#include "parsers/statistics/forms.h"

namespace heapscope {
namespace {

void read_any_form(StatisticsState& state, std::string_view line) {
    constexpr std::size_t longest_line = 4096;
    if (line.size() > longest_line) return;
    // A file named in the flag starts with `'./demo' +RTS '-sout.txt'`.
    if (state.line_number == 1 && line.ends_with('\''))
        state.profile.run = run_of_statistics(line.substr(line.find('\'')));
    std::ignore = read_collection(state, line) || read_summary(state, line) || read_one_line(state, line) ||
                  read_pair(state, line);
}

std::optional<Profile> profile_of(StatisticsState state) {
    Runtime& runtime = state.runtime;
    RuntimeTotals& totals = runtime.stated;
    if (!totals.allocated && !state.in_summary && runtime.collections.empty()) return std::nullopt;
    if (state.pause_time > 0 && totals.gc_count > 0) totals.mean_pause = state.pause_time / *totals.gc_count;

    // Only a collection of the oldest generation measures what is live.
    for (std::size_t i = 0; i < runtime.collections.size(); ++i) {
        runtime.collections[i].major = runtime.collections[i].generation ==
                                       state.oldest.value_or(std::max<std::uint64_t>(state.highest_collected, 1));
        if (runtime.collections[i].major) runtime.live.push_back(runtime.live_bound[i]);
    }
    runtime.end = std::max(runtime.end, totals.total_elapsed.value_or(0));
    if (!totals.allocated && !state.in_summary) {
        state.profile.diagnostics.warn(fmt::format("line {}: the list of collections has no summary after it, so the "
                                                   "program was killed or is still running",
                                                   state.line_number),
                                       Condition::Unfinished);
    } else if (!state.ended) {
        state.profile.diagnostics.damage(
            fmt::format("line {}: the statistics are cut short; the later figures are missing", state.line_number));
    }
    // A sum over the generations may lack one.
    if (state.oldest && (state.lost_line || !state.ended))
        totals.gc_count = totals.major_count = totals.mean_pause = std::nullopt;
    if (state.lost_line || !state.ended) runtime.stated_generations.clear();
    if (!runtime.capabilities && state.in_summary && state.ended && !state.lost_line)
        runtime.capabilities = 1;  // only -threaded says
    state.profile.runtime = std::move(runtime);
    return std::move(state.profile);
}

}  // namespace

bool mentions_statistics(std::string_view text) {
    return std::ranges::any_of(std::array{"bytes allocated", "maximum residency", "<<ghc:", "(Gen:", "s elapsed)"},
                               [text](std::string_view words) { return contains(text, words); });
}

std::optional<Profile> read_statistics(Input& input) {
    StatisticsState state;
    while (const auto line = input.next_line()) {
        state.line_number = input.line_number();
        read_any_form(state, trim_end(plain_line(*line)));
    }
    return profile_of(std::move(state));
}

}  // namespace heapscope
