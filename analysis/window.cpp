#include "analysis/window.h"

#include <algorithm>

#include "parsers/error.h"
#include "parsers/model/census_builder.h"
#include "parsers/quantity.h"
#include "parsers/strings.h"

namespace heapscope {
Seconds resolve_moment(std::string_view option, const std::string& text, const std::vector<Marker>& markers,
                       Seconds after) {
    if (const auto time = parse_seconds(text)) return *time;
    const auto later = std::ranges::upper_bound(markers, after, {}, &Marker::time);
    auto found = std::ranges::find(later, markers.end(), text, &Marker::text);
    if (found == markers.end())
        found = std::find_if(later, markers.end(), [&](const Marker& marker) { return contains(marker.text, text); });
    if (found != markers.end()) return found->time;
    throw Error("{} {}: this is neither a time, such as 1.5 or 300ms, nor the text of a marker{}", option, text,
                markers.empty() ? " (the profile has none)"
                : after >= 0    ? " after --since"
                                : "");
}

Window resolve_window(const std::string& since, const std::string& until, const std::vector<Marker>& markers) {
    Window window;
    if (!since.empty()) window.since = resolve_moment("--since", since, markers, -1);
    if (!until.empty()) window.until = resolve_moment("--until", until, markers, since.empty() ? -1 : window.since);
    if (window.since > window.until)
        throw Error("--since ({} s) is later than --until ({} s)", window.since, window.until);
    return window;
}

void apply_window(Profile& profile, const Window& window) {
    if (window == Window{}) return;
    const auto outside = [&](const auto& timed) { return !window.holds(timed.time); };
    std::erase_if(profile.markers, outside);
    if (profile.heap && !profile.heap->censuses.empty()) {
        auto& censuses = profile.heap->censuses;
        const Seconds first = censuses.front().time;
        const Seconds last = censuses.back().time;
        std::erase_if(censuses, outside);
        if (censuses.empty())
            throw Error("no census lies between --since and --until; they were taken from {} s to {} s", first, last);
        drop_unused_bands(*profile.heap);
    }
}

}  // namespace heapscope
