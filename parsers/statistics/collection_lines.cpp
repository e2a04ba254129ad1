#include <algorithm>

#include "parsers/limits.h"
#include "parsers/statistics/forms.h"

namespace heapscope {

using namespace grammar;

bool read_collection(StatisticsState& state, std::string_view line) {
    if (!line.ends_with(')') || !contains(line, "(Gen:")) return false;
    double allocated = 0;
    double copied = 0;
    double live = 0;
    Seconds pause = 0;
    Seconds time = 0;
    std::uint64_t generation = 0;
    const auto unused = x3::omit[decimal];
    if (!ends_in(line,
                 grouped >> grouped >> grouped >> unused >> decimal >> unused >> decimal >> unused >> unused >>
                     "(Gen:" >> natural >> ')',
                 allocated, copied, live, pause, time, generation) ||
        time > limits::plausible_seconds || pause > limits::plausible_seconds) {
        state.profile.diagnostics.damage(fmt::format(
            "line {}: other output has broken into this collection's line, so it is left out", state.line_number));
        return true;
    }
    if (state.runtime.stated.allocated || time < state.runtime.end) state.refuse_second_run();
    state.runtime.end = time;
    state.runtime.allocated.push_back({time, static_cast<Bytes>(allocated)});
    state.runtime.live_bound.push_back({time, static_cast<Bytes>(live)});
    state.runtime.collections.push_back({.time = time,
                                         .copied = static_cast<Bytes>(copied),
                                         .generation = static_cast<std::uint16_t>(generation),
                                         .pause = pause});
    state.runtime.pauses.push_back({std::max(0.0, time - pause), pause});
    state.runtime.resolution = 0.001;
    limits::readings.enforce(state.runtime.collections.size());
    state.highest_collected = std::max(state.highest_collected, generation);
    return true;
}

}  // namespace heapscope
