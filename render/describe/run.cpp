#include "render/describe/run.h"

#include <fmt/ranges.h>

#include "render/document/rich_text.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {

Document start_document(const Profile& profile, const std::string& subject) {
    const Run& run = profile.run;
    Section section{.key = "run",
                    .facts = {
                        {{"program", ""}, if_given(run.program)},
                        {{"command", "Command", Unit::Name}, if_given(run.command)},
                        {{"date", "Date"}, if_given(run.date)},
                        {{"ghc_version", "GHC"}, if_given(run.ghc_version)},
                    }};
    return {.title = title_for(run, subject), .diagnostics = profile.diagnostics, .sections = {std::move(section)}};
}

Tone tone_of(Verdict verdict) {
    constexpr std::array tones{Tone::Good, Tone::Doubtful, Tone::Bad};
    return tones.at(static_cast<std::size_t>(verdict));
}

std::string coverage_of(const Analysis& run) {
    std::vector<std::string> parts;
    if (const Heap* const heap = run.live_heap(); heap != nullptr && heap->has_remainder()) {
        const std::size_t selected = heap->bands.size() - 1;
        parts.push_back(
            fmt::format("in the selected {} of {}", selected, count_of(selected + heap->bands.back().count(), "band")));
    }
    if (run.profile().heap && run.profile().heap->is_filtered)
        parts.emplace_back("in what the runtime's own filter counted");
    const Selection& selection = run.selection();
    if (!selection.since.empty()) parts.push_back("from " + quote_name(selection.since));
    if (!selection.until.empty()) parts.push_back("up to " + quote_name(selection.until));
    return parts.empty() ? "" : fmt::format(" Growth was looked for only {}.", fmt::join(parts, ", "));
}

}  // namespace heapscope
