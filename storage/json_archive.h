// Two visitors for one mapping between a struct and JSON: one fills the struct, and the other writes it.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <optional>

#include "parsers/error.h"
#include "parsers/unicode.h"

namespace heapscope {

/// A mapping is a function `(archive, value)` that calls `field`, `object`, `line`, `lines` or `list` for each member.
class InputArchive {
public:
    using Json = nlohmann::json;

    InputArchive(const Json& node, std::string_view name) : node_(node) {
        if (!node.is_object()) refuse(name, "an object");
    }

    [[noreturn]] static void refuse(std::string_view key, std::string_view wanted) {
        throw Error("\"{}\" should be {}", key, wanted);
    }

    void field(const char* key, double& number) const {
        const Json& node = member(key);
        if (!node.is_number() || node.get<double>() < 0 || node.get<double>() > 1e30)
            refuse(key, "a number that is not negative");
        number = node.get<double>();
    }
    void field(const char* key, std::string& text) const {
        if (!member(key).is_string()) refuse(key, "text");
        text = member(key).get<std::string>();
    }
    void field(const char* key, bool& flag) const {
        if (!member(key).is_boolean()) refuse(key, "true or false");
        flag = member(key).get<bool>();
    }
    template <class Value>
    void field(const char* key, std::optional<Value>& value) const {
        if (node_.contains(key)) field(key, value.emplace());
    }
    /// For a value that is stored as text, and left out if that is empty.
    template <class Value, class Format, class Parse>
    void text(const char* key, Value& value, Format /*format*/, Parse parse) const {
        std::string stored;
        if (node_.contains(key)) field(key, stored);
        value = parse(stored);
    }

    template <class Value, class Mapping>
    void object(const char* key, std::optional<Value>& value, Mapping mapping) const {
        if (node_.contains(key)) line(key, value.emplace(), mapping);
    }
    template <class Value, class Mapping>
    void line(const char* key, Value& value, Mapping mapping) const {
        InputArchive inner(member(key), key);
        mapping(inner, value);
    }
    template <class Value, class Mapping>
    void lines(const char* key, std::map<std::string, Value>& values, Mapping mapping) const {
        for (const auto& [name, node] : InputArchive(member(key), key).node_.items()) {
            InputArchive inner(node, name);
            mapping(inner, values[name]);
        }
    }

    template <class Value, class Mapping>
    void list(const char* key, std::vector<Value>& values, Mapping mapping) const {
        if (!member(key).is_array() || member(key).empty()) refuse(key, "a list that is not empty");
        for (const Json& node : member(key)) {
            InputArchive inner(node, key);
            mapping(inner, values.emplace_back());
        }
    }

private:
    [[nodiscard]] const Json& member(const char* key) const {
        static const Json missing;
        return node_.contains(key) ? node_.at(key) : missing;
    }

    const Json& node_;
};

class OutputArchive {
public:
    using Json = nlohmann::json;

    /// At a depth of 0, the object is written on one line.
    explicit OutputArchive(std::size_t depth = 1) : depth_(depth) {}

    void field(const char* key, double number) {
        const bool is_whole = number == std::floor(number) && number < 9e18;
        member(key, (is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number)).dump());
    }
    void field(const char* key, const std::string& text) { member(key, quoted(text)); }
    void field(const char* key, bool flag) { member(key, Json(flag).dump()); }
    template <class Value>
    void field(const char* key, const std::optional<Value>& value) {
        if (value) field(key, *value);
    }
    template <class Value, class Format, class Parse>
    void text(const char* key, const Value& value, Format format, Parse /*parse*/) {
        if (const std::string stored(format(value)); !stored.empty()) field(key, stored);
    }

    template <class Value, class Mapping>
    void object(const char* key, const std::optional<Value>& value, Mapping mapping) {
        if (value) nested(key, *value, mapping, depth_ + 1);
    }
    template <class Value, class Mapping>
    void line(std::string_view key, const Value& value, Mapping mapping) {
        nested(key, value, mapping, 0);
    }
    template <class Value, class Mapping>
    void lines(const char* key, const std::map<std::string, Value>& values, Mapping mapping) {
        OutputArchive inner(depth_ + 1);
        for (const auto& [name, value] : values) inner.line(name, value, mapping);
        member(key, inner.finish());
    }

    template <class Value, class Mapping>
    void list(const char* key, const std::vector<Value>& values, Mapping mapping) {
        std::string items;
        for (const Value& value : values) {
            OutputArchive inner(depth_ + 1);
            mapping(inner, value);
            items += (items.empty() ? "" : ", ") + inner.finish();
        }
        member(key, "[" + items + "]");
    }

    [[nodiscard]] std::string finish() const {
        return "{" + members_ + (depth_ > 0 && !members_.empty() ? line_break(depth_ - 1) : "") + "}";
    }

private:
    static std::string quoted(std::string_view text) { return Json(valid_utf8(text)).dump(); }
    static std::string line_break(std::size_t depth) { return "\n" + std::string(2 * depth, ' '); }

    void member(std::string_view key, const std::string& json) {
        members_.append(members_.empty() ? "" : ",").append(depth_ > 0 ? line_break(depth_) : "");
        members_.append(quoted(key)).append(depth_ > 0 ? ": " : ":").append(json);
    }
    template <class Value, class Mapping>
    void nested(std::string_view key, const Value& value, Mapping mapping, std::size_t depth) {
        OutputArchive inner(depth);
        mapping(inner, value);
        member(key, inner.finish());
    }

    std::size_t depth_;
    std::string members_;
};

}  // namespace heapscope
