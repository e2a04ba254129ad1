#include "render/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "render/text/quantities.h"

namespace heapscope {

std::string_view breakdown_words(Breakdown breakdown) {
    constexpr std::array words{
        "band",         "cost-centre stack", "module",          "closure description", "type",
        "retainer set", "biography",         "closure type",    "info table",          "era",
        "cost centre",  "package",           "source location", "source file",         "closure type and pointees"};
    return words.at(static_cast<std::size_t>(breakdown));
}

std::string_view clock_words(Clock clock) {
    constexpr std::array words{"mutator CPU time", "wall time", "census number"};
    return words.at(static_cast<std::size_t>(clock));
}

std::string capitalised(std::string text) {
    if (!text.empty()) text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    return text;
}

std::string title_for(const Run& run, const std::string& subject) {
    return run.program.empty() ? capitalised(subject) : fmt::format("{}: {}", run.program, subject);
}

std::string heap_subject(Breakdown breakdown) {
    return breakdown == Breakdown::Unknown ? "heap" : fmt::format("heap by {}", breakdown_words(breakdown));
}

std::string label_of(const Name& name) {
    return name.is_remainder() && name.text().empty() ? count_of(name.as<Name::Remainder>()->bands, "other band")
                                                      : name.label();
}

}  // namespace heapscope
