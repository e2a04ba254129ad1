#include "render/document/rich_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "parsers/strings.h"
#include "parsers/unicode.h"
#include "render/text/quantities.h"
#include "render/text/shorten.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr char name_mark = '\x01';  // printable text never holds it

std::string sparkline(const std::vector<double>& series) {
    constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double top = series.empty() ? 0 : std::ranges::max(series);
    std::string line;
    for (const double value : series)
        line += value <= 0 ? " " : bars.at(static_cast<std::size_t>(std::lround(value / top * (bars.size() - 1))));
    return line;
}

std::string format_number(double number, Unit unit) {
    const std::string sign = number > 0 ? "+" : "";
    switch (unit) {
        case Unit::Size: return format_bytes(number);
        case Unit::SizeChange: return sign + format_bytes(number);
        case Unit::ByteSeconds: return format_bytes(number) + "·s";
        case Unit::Time: return format_seconds(number);
        case Unit::TimeChange: return sign + format_seconds(number);
        case Unit::Percent: return format_percent(number);
        case Unit::PercentChange:
            return std::abs(number) < 0.05 ? "0.0%"
                                           : sign + format_percent(number > -100 ? std::max(number, -99.9) : number);
        case Unit::CountChange: return sign + format_count(number);
        case Unit::Number: return fmt::format("{:.3g}", number);
        default: return format_count(number);
    }
}

}  // namespace

std::string quote_name(const Name& name) {
    const auto* const stack = name.as<Name::Stack>();
    const bool has_callers = stack != nullptr && stack->frames.size() > 1;  // and those say little
    return name_mark + shorten_names({name}, has_callers ? 40 : 70, width_in_columns).front() + name_mark;
}

std::string quote_code(std::string_view line) {
    return name_mark + cut_to_width(line, 160, width_in_columns) + name_mark;
}

Name name_of(const Value& value, Unit unit) {
    const Name* const name = std::get_if<Name>(&value.content);
    if (name == nullptr) return format_value(value, unit);
    const auto* const location = name->as<Name::Location>();
    return location != nullptr && unit == Unit::Source ? Name::of_location(location->span.file_and_line()) : *name;
}

std::string format_rich_text(std::string_view rich_text, const Formatter& words, const Formatter& name) {
    std::string text;
    for (bool in_name = false; !rich_text.empty(); in_name = !in_name)
        text += (in_name ? name : words)(printable(take_until(rich_text, name_mark)));
    return text;
}

std::string plain_text(std::string_view rich_text) {
    const auto as_is = [](std::string_view text) { return std::string(text); };
    return format_rich_text(rich_text, as_is, as_is);
}

std::string format_value(const Value& value, Unit unit) {
    struct Visitor {
        Unit unit;
        std::string operator()(std::monostate /*unknown*/) const { return ""; }
        std::string operator()(bool flag) const { return flag ? "yes" : "no"; }
        std::string operator()(std::int64_t number) const { return format_number(static_cast<double>(number), unit); }
        std::string operator()(double number) const { return format_number(number, unit); }
        std::string operator()(const std::string& text) const { return printable(text); }
        std::string operator()(const Name& name) const { return printable(label_of(name_of(name, unit))); }
        std::string operator()(const std::vector<double>& series) const { return sparkline(series); }
        std::string operator()(const Nested& nested) const {
            std::vector<std::string> names;
            for (const Row& row : nested.table->rows.all()) {
                if (const auto* const text = std::get_if<std::string>(&row.front().content)) names.push_back(*text);
            }
            return (*this)(names);
        }
        std::string operator()(const std::vector<std::string>& names) const {
            return printable(fmt::format("{}", fmt::join(names, ", ")));
        }
    };
    return std::visit(Visitor{value.unit.value_or(unit)}, value.content);
}

}  // namespace heapscope
