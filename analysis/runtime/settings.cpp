#include "analysis/runtime/settings.h"

#include <cmath>
#include <ranges>

#include "parsers/command_line.h"
#include "parsers/quantity.h"

namespace heapscope {
namespace {

/// Of the last such flag, which is the one that counts.
std::optional<std::string_view> flag_value(const Run& run, std::string_view start) {
    for (const std::string& flag : run.rts_flags | std::views::reverse) {
        if (flag.starts_with(start) && flag.size() > start.size() &&
            std::isdigit(static_cast<unsigned char>(flag[start.size()])) != 0)
            return std::string_view(flag).substr(start.size());
    }
    return std::nullopt;
}

/// One capability collects each time its nursery is full, and nurseries are nearly always a power of two.
std::optional<Bytes> nursery_by_allocation(const RuntimeTotals& totals) {
    if (!totals.allocated || totals.gc_count < 10 || totals.allocated < 1e6) return std::nullopt;
    const double each = *totals.allocated / *totals.gc_count;
    const double power = std::exp2(std::round(std::log2(each)));
    return std::abs(each - power) < 0.1 * power ? std::optional(static_cast<Bytes>(power)) : std::nullopt;
}

}  // namespace

CollectorSettings settings_of(const Profile& run, const RuntimeFigures& figures) {
    const Run& about = run.run;
    CollectorSettings settings{.compacts = std::ranges::count(about.rts_flags, "-c") > 0,
                               .is_nonmoving = is_nonmoving(about) || figures.concurrent_marking,
                               .has_suggested_size = about.has_flag("-H"),
                               .takes_censuses = about.has_flag("-h") || (run.has_censuses() && !run.heap->is_walked)};
    if (const auto factor = flag_value(about, "-F"))
        settings.factor = std::clamp(parse_seconds(*factor).value_or(2), 0.0, 100.0);
    if (!run.runtime) return settings;
    settings.capabilities = run.runtime->capabilities.value_or(1);
    settings.nursery = run.runtime->nursery;
    if (const auto size = flag_value(about, "-A"); size && !settings.nursery) settings.nursery = parse_bytes(*size);
    if (!settings.nursery && settings.capabilities == 1 && !settings.takes_censuses)
        settings.nursery = nursery_by_allocation(figures.totals);
    if (settings.nursery > Bytes{1} << 40U) settings.nursery.reset();
    return settings;
}

}  // namespace heapscope
