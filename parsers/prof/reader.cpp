#include "parsers/prof/reader.h"

#include "parsers/prof/json_report.h"
#include "parsers/prof/retainer_log.h"
#include "parsers/prof/text_report.h"
#include "parsers/strings.h"

namespace heapscope {

bool looks_like_json_report(std::string_view start) {
    return trim(start).starts_with('{') && (contains(start, "\"program\":") || contains(start, "\"cost_centres\":")) &&
           !contains(start, "\"schema\":");
}

bool looks_like_text_report(std::string_view start) {
    return trim(start).starts_with("Retainer ") || contains(start, text_report_title);
}

Profile read_prof(Input& input, const ReadOptions& options) {
    Profile profile{.format = FileKind::Prof};
    // The first line of a JSON report can be all of it, so it is not taken as a line.
    const auto is_at_json = [&] { return looks_like_json_report(input.peek(4096).substr(0, 4096)); };
    while (!is_at_json()) {
        const auto line = input.next_line();
        if (!line) return profile;
        if (contains(*line, text_report_title) || trim(*line).starts_with("total time")) {
            read_text_report(std::string(*line), input, profile, options);
            return profile;
        }
        read_retainer_line(*line, profile);
    }
    read_json_report(input, profile, options);
    return profile;
}

}  // namespace heapscope
