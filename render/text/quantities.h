// Numbers as people read them, the same in every locale.
#pragma once

#include <string>
#include <string_view>

#include "parsers/model/units.h"

namespace heapscope {

struct Scale {
    double size;
    std::string_view name;
};
/// The largest unit that the amount has at least one of.
[[nodiscard]] Scale byte_scale(double bytes);
[[nodiscard]] Scale time_scale(Seconds time);

[[nodiscard]] std::string format_bytes(double bytes);      // 12.4 MiB
[[nodiscard]] std::string format_seconds(Seconds time);    // 3.20 ms
[[nodiscard]] std::string format_percent(double percent);  // 83.1%, <0.1%
[[nodiscard]] std::string format_count(double count);      // 1,204
/// `1 band`, `1,204 bands`, `3 censuses`.
[[nodiscard]] std::string count_of(std::size_t count, std::string_view noun);

inline std::string format_bytes(Bytes bytes) { return format_bytes(static_cast<double>(bytes)); }

}  // namespace heapscope
