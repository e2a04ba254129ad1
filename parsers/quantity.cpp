#include "parsers/quantity.h"

#include <cmath>

#include "parsers/grammar.h"
#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using Units = grammar::x3::symbols<double>;

std::optional<double> parse_scaled(std::string_view text, const Units& units, bool unit_needed) {
    using namespace grammar;
    double number = 0;
    double unit = 1;
    if (contains(text, ",")) return std::nullopt;  // 1,500 could be either of two numbers
    if (matches(text, decimal >> x3::no_case[units], number, unit)) return number * unit;
    if (!unit_needed && matches(text, decimal, number)) return number;
    return std::nullopt;
}

}  // namespace

std::optional<Bytes> parse_bytes(std::string_view text) {
    Units units{{"b", 1}, {"bytes", 1}};
    int power = 0;
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        ++power;
        units.add(prefix, std::pow(1024, power))(prefix + "ib", std::pow(1024, power))(prefix + "b",
                                                                                       std::pow(1000, power));
    }
    const auto bytes = parse_scaled(text, units, false);
    if (!bytes || *bytes > static_cast<double>(limits::plausible_bytes)) return std::nullopt;
    return std::llround(*bytes);
}

std::optional<Seconds> parse_seconds(std::string_view text) {
    return parse_scaled(text, Units{{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}},
                        false);
}

std::optional<double> parse_share(std::string_view text) {
    Units percent;
    percent.add("%", 0.01);
    return parse_scaled(text, percent, true);
}

}  // namespace heapscope
