// A result as facts, tables and findings, which any of the writers can print.
//
// What has a `key` is data, and goes into JSON and CSV. What has a `label` is for people, and goes into text and
// Markdown. Most things have both.
#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "parsers/model/profile.h"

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
    BytesPerSecond,
    ByteSeconds,
    Time,
    TimeChange,
    Percent,
    PercentChange,
    Number,
    Sparkline,
};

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

struct Field {
    std::string key;
    std::string label;
    Unit unit = Unit::Text;
    int expendable = 0;  // on a narrow terminal, columns go from the highest of these down to 1
};

struct Fact {
    Field field;
    Value value;
    std::string remark;  // rich text that follows the value
};

using Row = std::vector<Value>;

/// A row told in sentences.
struct Finding {
    std::string headline;
    std::vector<std::string> details;
    std::optional<Name> band;  // that it is about, or that band's stable key
};

struct Table {
    std::string key;
    std::string label;  // rich text
    std::vector<Field> columns;
    std::vector<Row> rows;
    std::optional<Row> rest;        // the sum of what the rows leave out
    std::vector<Finding> findings;  // if there are any, people get these in place of the rows
    bool is_folded = false;         // Markdown has it behind a click, and text leaves it out
};

/// The members of a section without a key stand at the top level of the JSON.
struct Section {
    std::string key;
    std::string label;
    std::vector<Fact> facts;
    std::vector<std::string> remarks;  // rich text
    std::vector<Table> tables;
};

enum class Tone : std::uint8_t { Neutral, Good, Doubtful, Bad };

/// One thing that passed, failed or could not be judged, as CI systems list them.
struct Case {
    std::string name;
    Tone tone = Tone::Good;
    std::string message;
    SourceSpan source;
};

/// For tools that keep a history. Less is better.
struct TrackedFigure {
    std::string scenario;
    std::string name;
    std::string unit;
    double value = 0;  // the median of the runs
    double lowest = 0;
    double highest = 0;
};

struct Document {
    std::string title;
    std::string verdict;  // rich text: the answer in a sentence, if there is one
    Tone tone = Tone::Neutral;
    Diagnostics diagnostics;
    std::vector<Section> sections;
    std::vector<Case> cases;
    std::vector<Case> annotations;  // one for each cause
    std::vector<TrackedFigure> tracked;
};

}  // namespace heapscope
