#include "render/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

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

}  // namespace heapscope
