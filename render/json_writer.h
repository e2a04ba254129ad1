// A thin layer over RapidJSON's writers that keeps text valid and numbers finite.
#pragma once

#include <fmt/format.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <cmath>
#include <string>

#include "parsers/unicode.h"

namespace heapscope {

// NOLINTBEGIN(misc-no-recursion): a nested table comes back to the functions that write its parent
template <class Writer>
class BasicJson {
public:
    BasicJson() {
        if constexpr (requires { writer_.SetIndent(' ', 2); }) writer_.SetIndent(' ', 2);
    }

    BasicJson& key(std::string_view name) { return text(name); }
    BasicJson& text(std::string_view bytes) {
        const std::string valid = valid_utf8(bytes);
        writer_.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
        return *this;
    }
    void null() { writer_.Null(); }
    void flag(bool value) { writer_.Bool(value); }
    void integer(std::int64_t value) { writer_.Int64(value); }
    /// Whole numbers are written without a fraction.
    void number(double value) {
        if (!std::isfinite(value)) {
            null();
        } else if (value == std::floor(value) && std::abs(value) < 9e18) {
            integer(static_cast<std::int64_t>(value));
        } else {
            writer_.Double(value);
        }
    }
    void raw(std::string_view json) { writer_.RawValue(json.data(), json.size(), rapidjson::kObjectType); }

    template <class Members>
    void object(Members members) {
        writer_.StartObject();
        members();
        writer_.EndObject();
    }
    template <class Items>
    void array(Items items) {
        writer_.StartArray();
        items();
        writer_.EndArray();
    }
    template <class Range, class Each>
    void array(const Range& range, Each each) {
        array([&] {
            for (const auto& item : range) each(item);
        });
    }
    template <class Range>
    void numbers(const Range& range) {
        array(range, [&](auto value) { number(static_cast<double>(value)); });
    }
    template <class Range>
    void texts(const Range& range) {
        array(range, [&](std::string_view value) { text(value); });
    }

    /// What was written since the last call, so that a large output can be passed on in pieces.
    [[nodiscard]] std::string take() {
        std::string written(buffer_.GetString(), buffer_.GetSize());
        buffer_.Clear();
        return written;
    }

private:
    rapidjson::StringBuffer buffer_;
    Writer writer_{buffer_};
};

using CompactJson = BasicJson<rapidjson::Writer<rapidjson::StringBuffer>>;
using IndentedJson = BasicJson<rapidjson::PrettyWriter<rapidjson::StringBuffer>>;

// NOLINTEND(misc-no-recursion)

}  // namespace heapscope
