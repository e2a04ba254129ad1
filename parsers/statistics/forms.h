// The forms that GHC prints its statistics in, and what their readers share.
#pragma once

#include "parsers/error.h"
#include "parsers/grammar.h"
#include "parsers/model/profile.h"
#include "parsers/strings.h"

namespace heapscope {

/// What the lines so far have said.
struct StatisticsState {
    Profile profile{.format = FileKind::Statistics};
    Runtime runtime;
    std::size_t line_number = 0;
    std::uint64_t highest_collected = 0;  // of the generations in the lines of -S
    std::optional<std::uint64_t> oldest;  // of the generations in the summary
    Seconds pause_time = 0;
    bool lost_line = false;
    bool padded = false;
    bool in_summary = false;
    bool in_list = false;
    bool ended = false;

    void start_totals(double allocated) {
        if (runtime.stated.allocated || in_summary) refuse_second_run();
        runtime.stated.allocated = allocated;
    }

    [[noreturn]] void refuse_second_run() const {
        throw Error(
            "line {}: the statistics of a second run start here (a build tool may print its own); keep one run in a "
            "file, as +RTS -sFILE does",
            line_number);
    }
};

// Each of these says whether the line is of its form.
bool read_collection(StatisticsState& state, std::string_view line);  // -S
bool read_summary(StatisticsState& state, std::string_view line);     // -s
bool read_one_line(StatisticsState& state, std::string_view line);    // -t
bool read_pair(StatisticsState& state, std::string_view line);        // -t --machine-readable

constexpr double statistics_megabyte = 1 << 20;  // whether GHC spells it MiB, MB or M

/// Whether `parser` matches the line from one of its words on. A log or a reply can put anything before it.
template <class Parser, class... Attributes>
bool ends_in(std::string_view line, const Parser& parser, Attributes&... attributes) {
    for (line = trim(line); !line.empty(); line = trim(line.substr(std::min(line.size(), line.find_first_of(" \t"))))) {
        if (grammar::matches(line, parser, attributes...)) return true;
    }
    return false;
}

}  // namespace heapscope
