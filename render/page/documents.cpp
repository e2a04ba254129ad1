// A Document's parts, with each value as the text that the other writers would show.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "render/document/rich_text.h"
#include "render/page/parts.h"

namespace heapscope {
namespace {

std::string_view kind_of(Unit unit) {
    switch (unit) {
        case Unit::Name: return "name";
        case Unit::Source: return "source";
        case Unit::Indented: return "code";
        case Unit::Text: return "text";
        case Unit::Sparkline: return "picture";
        default: return "number";
    }
}

void write_cell(CompactJson& json, const Value& value, Unit unit) {
    if (const auto* const series = std::get_if<std::vector<double>>(&value.content)) {
        json.object([&] { json.key("series").numbers(*series); });
        return;
    }
    const std::string text = format_value(value, unit).substr(0, 2000);
    const auto* const whole = std::get_if<std::int64_t>(&value.content);
    const auto* const real = std::get_if<double>(&value.content);
    if (whole == nullptr && real == nullptr) {
        json.text(text);
        return;
    }
    json.array([&] { json.text(text).number(whole != nullptr ? static_cast<double>(*whole) : *real); });
}

}  // namespace

void write_rich_text(CompactJson& json, std::string_view rich_text) {
    const auto as_piece = [&](std::string_view piece) {
        json.text(piece);
        return std::string();
    };
    json.array([&] { std::ignore = format_rich_text(rich_text, as_piece, as_piece); });
}

void write_table(CompactJson& json, const Table& table) {
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const bool filled = std::ranges::any_of(table.rows.all(), [i](const Row& row) { return !row[i].empty(); });
        if (filled && !table.columns[i].label.empty()) shown.push_back(i);
    }
    const auto write_row = [&](const Row& row) {
        json.array(shown, [&](std::size_t i) { write_cell(json, row[i], table.columns[i].unit); });
    };
    json.object([&] {
        write_rich_text(json.key("label"), table.label);
        json.key("columns").array(shown, [&](std::size_t i) {
            const Field& column = table.columns[i];
            json.object([&] {
                json.key("label").text(column.label);
                json.key("kind").text(kind_of(column.unit));
            });
        });
        json.key("rows").array(table.rows.all(), write_row);
        if (!table.rest) return;
        json.key("rest");
        write_row(*table.rest);
    });
}

void write_section(CompactJson& json, const Section& section) {
    json.object([&] {
        json.key("facts").array(section.facts, [&](const Fact& fact) {
            if (fact.field.label.empty() || fact.value.empty()) return;
            json.object([&] {
                json.key("key").text(fact.field.key);
                json.key("label").text(fact.field.label);
                json.key("value").text(format_value(fact.value, fact.field.unit).substr(0, 2000));
                json.key("remark").text(plain_text(fact.remark));
            });
        });
        json.key("remarks").array(section.remarks, [&](const std::string& remark) { write_rich_text(json, remark); });
        json.key("tables").array(section.tables, [&](const Table& table) {
            if (!table.label.empty() && !table.rows.empty()) write_table(json, table);
        });
    });
}

void write_colour(CompactJson& json, Colour colour) {
    json.text(fmt::format("#{:06x}", static_cast<std::uint32_t>(colour)));
}

}  // namespace heapscope
