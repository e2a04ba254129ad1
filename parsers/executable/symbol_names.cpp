#include "parsers/executable/symbol_names.h"

#include <glib.h>

#include <array>
#include <charconv>
#include <utility>

#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Decodes the escape at the start of `text`, and removes it. Empty if there is none.
std::string take_escape(std::string_view& text) {
    if (text.size() < 2 || (text[0] != 'z' && text[0] != 'Z')) return "";
    const bool is_capital = text[0] == 'Z';
    const std::string_view codes = is_capital ? "ZLRMNC" : "zabcdeghilmnpqrstuv";
    const std::string_view letters = is_capital ? "Z()[]:" : "z&|^$=>#.<-!+'\\/*_%";
    if (const std::size_t index = codes.find(text[1]); index != npos) {
        text.remove_prefix(2);
        return {letters[index]};
    }
    std::uint32_t number = 0;
    const char* const end = std::from_chars(&text[1], text.data() + text.size(), number, is_capital ? 10 : 16).ptr;
    const auto length = static_cast<std::size_t>(end - text.data());
    if (length == 1 || length == text.size()) return "";
    std::string decoded;
    if (std::array<char, 6> utf8{}; !is_capital && *end == 'U' && g_unichar_validate(number) != 0) {
        decoded.assign(utf8.data(), static_cast<std::size_t>(g_unichar_to_utf8(number, utf8.data())));
    } else if (is_capital && (*end == 'T' || *end == 'H') && number <= 64) {
        const std::string commas(std::max(number, 1U) - 1, ',');
        decoded = *end == 'T' ? "(" + commas + ")" : "(#" + commas + "#)";
    }
    if (!decoded.empty()) text.remove_prefix(length + 1);
    return decoded;
}

}  // namespace

std::string z_decoded(std::string_view text) {
    std::string decoded;
    while (!text.empty()) {
        const std::string escaped = take_escape(text);
        decoded += escaped.empty() ? text.substr(0, 1) : escaped;
        if (escaped.empty()) text.remove_prefix(1);
    }
    return decoded;
}

std::optional<HaskellSymbol> parse_symbol(std::string_view symbol) {
    if (!symbol.ends_with("_info") || symbol.starts_with("stg_")) return std::nullopt;
    symbol.remove_suffix(symbol.ends_with("_con_info") ? 9 : 5);
    // An underscore within a part is encoded, except before the unique of a local name.
    std::string_view unit = take_until(symbol, '_');
    std::string_view rest = symbol;
    std::string_view module = take_until(rest, '_');
    if (const bool has_unit = !rest.empty() && !module.empty() && is_upper(module.front()); !has_unit) {
        module = std::exchange(unit, "main");
        rest = symbol;
    }
    if (module.empty() || !is_upper(module.front()) || rest.empty()) return std::nullopt;
    return HaskellSymbol{z_decoded(unit), z_decoded(module), z_decoded(rest)};
}

}  // namespace heapscope
