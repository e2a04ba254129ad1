#include "analysis/pattern.h"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "analysis/stable_key.h"
#include "parsers/strings.h"

namespace heapscope {

bool matches_pattern(std::string_view pattern, std::string_view name) {
    // Most names fail here, which counts when thousands are tried on dozens of patterns.
    if (pattern.size() > 1 && pattern[0] == '^' && is_alphanumeric(pattern[1]) && !name.starts_with(pattern[1]))
        return false;
    std::string starred;
    if (contains(pattern, "…")) {
        starred = boost::replace_all_copy(boost::replace_all_copy(std::string(pattern), "… ", "*"), "…", "*");
        pattern = starred;
    }
    const bool at_start = pattern.size() > 1 && pattern.starts_with('^');
    if (at_start) pattern.remove_prefix(1);
    const bool at_end = pattern.size() > 1 && pattern.ends_with('$');
    if (at_end) pattern.remove_suffix(1);

    for (bool first = true;; first = false) {
        const bool last = !contains(pattern, "*");
        const std::string_view part = take_until(pattern, '*');
        if (last && at_end) return first && at_start ? name == part : name.ends_with(part);
        const std::size_t place = name.find(part);
        if (place == std::string_view::npos || (first && at_start && place != 0)) return false;
        if (last) return true;
        name.remove_prefix(place + part.size());
    }
}

bool Filter::passes(std::initializer_list<std::string_view> names) const {
    const auto hits = [&](const std::string& pattern) {
        return std::ranges::any_of(
            names, [&](std::string_view name) { return !name.empty() && matches_pattern(pattern, name); });
    };
    return (include.empty() || std::ranges::any_of(include, hits)) && std::ranges::none_of(exclude, hits);
}

bool passes(const Filter& filter, const CostCentre& centre) {
    return filter.empty() || filter.passes({centre.label, centre.module, centre.qualified(), stable_key(centre),
                                            centre.source.text(), centre.source.file_and_line()});
}

bool passes(const Filter& filter, const Band& band, std::string_view group) {
    const Name& name = band.name;
    return filter.empty() || filter.passes({name.label(), name.text(), name.brief_text(), stable_key(name).text(),
                                            group, band.source.text(), band.source.file_and_line()});
}

}  // namespace heapscope
