// The two writers for programs: JSON and CSV.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "parsers/error.h"
#include "parsers/strings.h"
#include "render/document/rich_text.h"
#include "render/document/writers.h"
#include "render/json_writer.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr int schema_version = 1;

/// Bytes and counts are whole. Other figures keep twelve digits, which hides the noise of floating point.
double tidy(double number, Unit unit) {
    if (unit == Unit::Size || unit == Unit::SizeChange || unit == Unit::Count || unit == Unit::CountChange)
        return std::round(number) + 0.0;
    if (number == 0 || std::abs(number) >= 1e11 || std::abs(number) < 1e-10) return number;
    const double scale = std::pow(10, 11 - std::floor(std::log10(std::abs(number))));
    return std::round(number * scale) / scale;
}

struct JsonValue {
    IndentedJson& json;
    Unit unit;
    void operator()(std::monostate /*unknown*/) const { json.null(); }
    void operator()(bool flag) const { json.flag(flag); }
    void operator()(std::int64_t number) const { json.integer(number); }
    void operator()(double number) const { json.number(tidy(number, unit)); }
    void operator()(const std::string& text) const { json.text(text); }
    void operator()(const Name& name) const { json.text(label_of(name)); }
    void operator()(const std::vector<double>& series) const { json.numbers(series); }
    void operator()(const std::vector<std::string>& names) const { json.texts(names); }
    void operator()(const Nested& nested) const;
};

// NOLINTBEGIN(misc-no-recursion): our own code nests tables, and only twice
void write_member(IndentedJson& json, const Field& field, const Value& value) {
    if (!field.key.empty()) std::visit(JsonValue{json.key(field.key), value.unit.value_or(field.unit)}, value.content);
}

void write_json_row(IndentedJson& json, const Table& table, const Row& row) {
    json.object([&] {
        for (std::size_t i = 0; i < row.size(); ++i) write_member(json, table.columns[i], row[i]);
    });
}

void JsonValue::operator()(const Nested& nested) const {
    const auto write_row = [&](const Row& row) { write_json_row(json, *nested.table, row); };
    if (nested.is_one) {
        write_row(nested.table->rows[0]);
    } else {
        json.array(nested.table->rows.all(), write_row);
    }
}
// NOLINTEND(misc-no-recursion)

void write_members(IndentedJson& json, const Section& section, Batched& out) {
    for (const Fact& fact : section.facts) write_member(json, fact.field, fact.value);
    if (!section.remarks.empty())
        json.key("remarks").array(section.remarks, [&](const std::string& remark) { json.text(plain_text(remark)); });
    for (const Table& table : section.tables) {
        if (table.key.empty()) continue;
        const auto write_row = [&](const Row& row) {
            write_json_row(json, table, row);
            out << json.take();
        };
        json.key(table.key).array(table.rows.all(), write_row);
        if (table.rest) {
            json.key(table.key + "_rest");
            write_row(*table.rest);
        }
    }
}

struct CsvValue {
    Unit unit;
    std::string operator()(std::monostate /*unknown*/) const { return ""; }
    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(std::int64_t number) const { return std::to_string(number); }
    std::string operator()(double number) const { return fmt::format("{}", tidy(number, unit)); }
    std::string operator()(const std::string& text) const { return csv_text(text); }
    std::string operator()(const Name& name) const { return csv_text(label_of(name)); }
    std::string operator()(const Nested& nested) const { return csv_text(format_value(nested, unit)); }
    template <class Item>
    std::string operator()(const std::vector<Item>& items) const {
        return csv_text(fmt::format("{}", fmt::join(items, "; ")));
    }
};

void write_csv_table(const Table& table, const Sink& sink) {
    Batched out(sink);
    const auto write_row = [&](auto cell_of) {
        std::string_view comma;
        for (std::size_t i = 0; i < table.columns.size(); ++i) {
            if (!table.columns[i].key.empty()) out << std::exchange(comma, ",") << cell_of(i);
        }
        out << "\n";
    };
    const auto write_values = [&](const Row& row) {
        write_row([&](std::size_t i) {
            return std::visit(CsvValue{row[i].unit.value_or(table.columns[i].unit)}, row[i].content);
        });
    };
    write_row([&](std::size_t i) { return table.columns[i].key; });
    std::ranges::for_each(table.rows.all(), write_values);
    if (table.rest) write_values(*table.rest);
    out.flush();
}

std::string facts_as_csv(const Document& document) {
    std::string out = fmt::format("figure,value\ncomplete,{}\n", document.diagnostics.complete());
    for (const Section& section : document.sections) {
        for (const auto& [field, value, remark] : section.facts) {
            if (field.key.empty()) continue;
            out += fmt::format("{}{}{},{}\n", section.key, section.key.empty() ? "" : ".", field.key,
                               std::visit(CsvValue{field.unit}, value.content));
        }
    }
    return out;
}

}  // namespace

void write_json(const Document& document, const Sink& sink) {
    Batched out(sink);
    IndentedJson json;
    json.object([&] {
        json.key("schema").integer(schema_version);
        json.key("complete").flag(document.diagnostics.complete());
        json.key("warnings").texts(document.diagnostics.warnings);
        if (!document.verdict.empty()) json.key("headline").text(plain_text(document.verdict));
        for (const Section& section : document.sections) {
            if (section.key.empty()) {
                write_members(json, section, out);
            } else {
                json.key(section.key).object([&] { write_members(json, section, out); });
            }
        }
    });
    out << json.take() << "\n";
    out.flush();
}

std::string csv_text(std::string_view text) {
    std::string cell = printable(text);
    if (const std::string_view start = trim(cell).substr(0, 1); !start.empty() && contains("=+-@", start))
        cell.insert(0, "'");
    if (cell.find_first_of(",;\"") == std::string::npos) return cell;
    std::string wrapped = "\"";
    for (const char c : cell) wrapped.append(c == '"' ? 2 : 1, c);
    return wrapped + '"';
}

void write_csv(const Document& document, const std::string& table_key, const Sink& sink) {
    std::vector<std::string> keys;
    for (const Section& section : document.sections) {
        for (const Table& table : section.tables) {
            if (table.key.empty()) continue;
            keys.push_back(section.key.empty() ? table.key : section.key + "." + table.key);
            if (table_key.empty() || table_key == table.key || table_key == keys.back()) {
                write_csv_table(table, sink);
                return;
            }
        }
    }
    keys.emplace_back("totals");
    if (!table_key.empty() && table_key != keys.back())
        throw Error("--table {}: this result has no such table; it has {}", table_key, fmt::join(keys, ", "));
    sink(facts_as_csv(document));
}

}  // namespace heapscope
