#include "parsers/prof/json_repair.h"

#include <fmt/format.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>

#include "parsers/strings.h"

namespace heapscope {
namespace {

bool is_valid_inside_quotes(std::string_view text) {
    if (std::ranges::none_of(text, [](char c) { return c == '"' || c == '\\' || (c >= 0 && c < ' '); })) return true;
    const std::string in_quotes = fmt::format("\"{}\"", text);
    rapidjson::MemoryStream stream(in_quotes.data(), in_quotes.size());
    rapidjson::BaseReaderHandler<> ignore;
    return !rapidjson::Reader().Parse<rapidjson::kParseIterativeFlag>(stream, ignore).IsError();
}

void append_escaped(std::string& out, std::string_view text) {
    if (is_valid_inside_quotes(text)) {
        out += text;
        return;
    }
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("\\\\")) ++i;  // GHC 9.0 escapes backslashes, though not quotes
        const auto c = static_cast<unsigned char>(text[i]);
        out += c == '"' || c == '\\' || c < ' ' ? fmt::format("\\u{:04x}", c) : std::string(1, text[i]);
    }
}

/// Moves the string at the front of `text` to `out`, and then `closer`, which ends it.
bool take_string(std::string& out, std::string_view& text, std::string_view closer) {
    const std::size_t end = text.find(closer);
    if (end == npos) return false;
    append_escaped(out, text.substr(0, end));
    out += closer;
    text.remove_prefix(end + closer.size());
    return true;
}

bool take_past(std::string& out, std::string_view& text, std::string_view opener) {
    const std::size_t start = text.find(opener);
    if (start == npos) return false;
    out += text.substr(0, start + opener.size());
    text.remove_prefix(start + opener.size());
    return true;
}

void repair_line(std::string& out, std::string_view line) {
    const bool lists_arguments = line.starts_with(R"("arguments": [")") || line.starts_with(R"("rts_arguments": [")");
    if (lists_arguments || line.starts_with(R"("program": ")")) {
        const std::string_view closer = lists_arguments ? "\"]," : "\",";
        take_past(out, line, lists_arguments ? "[\"" : ": \"");
        if (line.ends_with(closer)) {
            line.remove_suffix(closer.size());
            while (lists_arguments && take_string(out, line, R"(", ")")) {
            }
            append_escaped(out, line);
            line = closer;
        }
    } else if (line.starts_with(R"("total_time":)") && std::ranges::count(line, ',') == 2 && line.ends_with(',')) {
        out.append(take_until(line, ',')).append(".");
    } else if (line.starts_with(R"({"id": )")) {
        while (take_past(out, line, R"("label": ")") && take_string(out, line, R"(", "module": ")") &&
               take_string(out, line, R"(", "src_loc": ")") && take_string(out, line, R"(", "is_caf": )")) {
        }
    }
    out += line;
}

}  // namespace

std::string repair_json_head(std::string_view head) {
    std::string out;
    while (contains(head, "\n")) {
        repair_line(out, trim_end(take_until(head, '\n')));
        out += '\n';
    }
    return out.append(head);
}

std::string restore_backslashes(std::string_view path) {
    constexpr std::string_view controls = "\b\f\n\r\t";
    constexpr std::string_view letters = "bfnrt";
    std::string restored;
    for (const char c : path) {
        const std::size_t control = controls.find(c);
        restored += control == npos ? std::string{c} : std::string{'\\', letters[control]};
    }
    return restored;
}

}  // namespace heapscope
