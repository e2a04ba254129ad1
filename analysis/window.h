// The stretch of a run that --since and --until ask for.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "parsers/model/profile.h"

namespace heapscope {

struct Window {
    Seconds since = 0;
    Seconds until = std::numeric_limits<Seconds>::infinity();

    [[nodiscard]] bool holds(Seconds time) const { return since <= time && time <= until; }
    bool operator==(const Window&) const = default;
};

/// A time, or the first marker later than `after` that has this text. `option` is for the error if it is neither.
[[nodiscard]] Seconds resolve_moment(std::string_view option, const std::string& text,
                                     const std::vector<Marker>& markers, Seconds after = -1);

/// Each bound is empty, a time such as `1.5` or `300ms`, or a marker's text. `since` takes the first such marker,
/// and `until` the first that follows `since`. A marker with exactly that text wins over one that contains it.
[[nodiscard]] Window resolve_window(const std::string& since, const std::string& until,
                                    const std::vector<Marker>& markers);

/// Drops all that was measured outside the window. Throws if the profile has measurements and none is inside.
void apply_window(Profile& profile, const Window& window);

/// Drops the time samples of the other capabilities.
void keep_capability(Profile& profile, std::uint32_t capability);

}  // namespace heapscope
