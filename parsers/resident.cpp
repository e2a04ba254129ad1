#include "parsers/resident.h"

#include <fmt/format.h>

#include "parsers/grammar.h"

namespace heapscope {

std::string resident_line(const Resident& reading, Bytes all) {
    return fmt::format("{:.3f}\t{}\t{}\t{}\n", reading.time, all, reading.heap, reading.outside);
}

Profile read_resident(Input& input) {
    using namespace grammar;
    Profile profile{.format = FileKind::Resident};
    input.next_line();
    while (const auto line = input.next_line()) {
        Seconds time = 0;
        std::uint64_t heap = 0;
        std::uint64_t outside = 0;
        const bool is_sound = matches(*line, decimal >> x3::omit[natural] >> natural >> natural, time, heap, outside) &&
                              !input.line_was_open() && std::max(heap, outside) <= limits::plausible_bytes &&
                              time <= limits::plausible_seconds &&
                              (profile.resident.empty() || time >= profile.resident.back().time);
        if (is_sound) profile.resident.push_back({time, static_cast<Bytes>(heap), static_cast<Bytes>(outside)});
        if (!is_sound && !line->empty())
            profile.diagnostics.damage(fmt::format("line {} is damaged, and is left out", input.line_number()));
        limits::readings.enforce(profile.resident.size());
    }
    return profile;
}

}  // namespace heapscope
