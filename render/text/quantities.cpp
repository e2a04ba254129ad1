#include "render/text/quantities.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace heapscope {
namespace {

std::string three_digits(double number) {
    const double size = std::abs(number);
    if (size >= 99.95) return fmt::format("{:.0f}", number);
    return fmt::format("{:.{}f}", number, size >= 9.995 ? 1 : 2);
}

}  // namespace

Scale byte_scale(double bytes) {
    constexpr std::array names{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t power = 0;
    double size = 1;
    for (; power + 1 < names.size() && std::abs(bytes) >= 1023.5 * size; size *= 1024) ++power;
    return {size, names.at(power)};
}

Scale time_scale(Seconds time) {
    time = std::abs(time);
    if (time >= 3 * 86400) return {86400, "d"};
    if (time >= 3 * 3600) return {3600, "h"};
    if (time >= 300) return {60, "min"};
    if (time >= 0.9995 || time == 0) return {1, "s"};
    return time >= 0.9995e-3 ? Scale{1e-3, "ms"} : Scale{1e-6, "µs"};
}

std::string format_bytes(double bytes) {
    const auto [size, name] = byte_scale(bytes);
    return size == 1 ? fmt::format("{} B", std::llround(bytes))
                     : fmt::format("{} {}", three_digits(bytes / size), name);
}

std::string format_seconds(Seconds time) {
    const auto [size, name] = time_scale(time);
    return time == 0 ? "0 s" : fmt::format("{} {}", three_digits(time / size), name);
}

std::string format_percent(double percent) {
    if (percent > 0 && percent < 0.05) return "<0.1%";
    return std::abs(percent) >= 99.95 ? format_count(percent) + "%" : fmt::format("{:.1f}%", percent);
}

std::string format_count(double count) {
    std::string text = fmt::format("{:.0f}", std::abs(count));
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
    return count <= -0.5 ? "-" + text : text;
}

std::string count_of(std::size_t count, std::string_view noun) {
    const std::string_view plural = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", format_count(static_cast<double>(count)), noun, count == 1 ? "" : plural);
}

}  // namespace heapscope
