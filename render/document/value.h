// What one fact or one cell of a table holds.
#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "parsers/model/name.h"

namespace heapscope {

enum class Unit : std::uint8_t {
    Text,
    Name,      // from a profile: set as code, and shortened to fit
    Source,    // a source location: like a name, but gives way first
    Indented,  // a name whose leading spaces show its depth in a tree
    Count,
    CountChange,
    Size,
    SizeChange,
    ByteSeconds,
    Time,
    TimeChange,
    Percent,
    PercentChange,
    Number,
    Sparkline,
};

/// The unit of a difference between two amounts.
[[nodiscard]] constexpr Unit change_in(Unit unit) {
    switch (unit) {
        case Unit::Size: return Unit::SizeChange;
        case Unit::Time: return Unit::TimeChange;
        case Unit::Percent: return Unit::PercentChange;
        default: return Unit::CountChange;
    }
}

/// Data with parts of its own, which only JSON keeps whole. Other formats give each row's first column, if that is
/// text.
struct Nested {
    std::shared_ptr<const struct Table> table;
    bool is_one = false;  // its only row is an object, and not a list of one
};

/// Empty when unknown, which is null in JSON.
struct Value {
    std::variant<std::monostate, bool, std::int64_t, double, std::string, Name, std::vector<double>,
                 std::vector<std::string>, Nested>
        content;

    std::optional<Unit> unit;  // in place of its column's

    Value() = default;
    Value(bool flag) : content(flag) {}
    template <std::integral Integer>
    Value(Integer number) : content(static_cast<std::int64_t>(number)) {}
    Value(double number) : content(number) {}
    Value(std::string text) : content(std::move(text)) {}
    Value(std::string_view text) : content(std::string(text)) {}
    Value(const char* text) : content(std::string(text)) {}
    Value(Name name) : content(std::move(name)) {}
    Value(const SourceSpan& source) : Value(source.known() ? Value(Name::of_location(source)) : Value()) {}
    Value(std::vector<double> series) : content(std::move(series)) {}
    Value(std::vector<std::string> names) : content(std::move(names)) {}
    Value(Nested parts) : content(std::move(parts)) {}
    template <class Known>
    Value(const std::optional<Known>& known) : Value(known ? Value(*known) : Value()) {}

    [[nodiscard]] Value in(Unit own) && {
        unit = own;
        return std::move(*this);
    }
    [[nodiscard]] bool empty() const { return content.index() == 0; }
};

/// Empty text is an unknown value.
[[nodiscard]] inline Value if_given(const std::string& text) { return text.empty() ? Value() : Value(text); }

}  // namespace heapscope
