#include "render/describe/figure_words.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "render/document/rich_text.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

std::string ratio_words(double before, double now) {
    if (before <= 0) return "";
    const double percent = 100 * std::abs(now - before) / before;
    if (now < before && percent >= 99.95) return " over 99.9%";
    return percent >= 900 ? fmt::format(" {}-fold", format_count(now / before)) : " " + format_percent(percent);
}

}  // namespace

std::string_view figure_words(Figure figure) {
    constexpr std::array words{"peak heap",      "mean heap",     "allocation",    "peak live data at a collection",
                               "memory in use",  "time",          "longest pause", "share of time in GC",
                               "peak live data", "mean live data"};
    return words.at(static_cast<std::size_t>(figure));
}

Unit unit_of(Figure figure) {
    constexpr std::array units{Unit::Size, Unit::Time, Unit::Percent};
    return units.at(static_cast<std::size_t>(dimension_of(figure)));
}

std::string change_words(Figure figure, double before, double now) {
    return fmt::format("{}{}, from {} to {}", now > before ? "rose" : "fell", ratio_words(before, now),
                       format_value(before, unit_of(figure)), format_value(now, unit_of(figure)));
}

}  // namespace heapscope
