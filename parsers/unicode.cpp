#include "parsers/unicode.h"

#include <glib.h>

#include <algorithm>
#include <memory>

namespace heapscope {
namespace {

bool is_plain(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        const std::string_view bytes =
            text.substr(0, static_cast<std::size_t>(g_utf8_skip[static_cast<guchar>(text.front())]));
        visit(g_utf8_get_char_validated(bytes.data(), std::ssize(bytes)), bytes);
        text.remove_prefix(bytes.size());
    }
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
    if (is_plain(bytes)) return std::string(bytes);
    const std::unique_ptr<char, decltype(&g_free)> valid(g_utf8_make_valid(bytes.data(), std::ssize(bytes)), g_free);
    return valid.get();
}

std::string printable(std::string_view bytes) {
    if (is_plain(bytes)) return std::string(bytes);
    std::string text;
    for_each_character(valid_utf8(bytes), [&](gunichar character, std::string_view spelling) {
        const bool reorders =
            (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
        const bool is_noncharacter = (character >= 0xFDD0 && character <= 0xFDEF) || (character & 0xFFFEU) == 0xFFFE;
        if (g_unichar_isspace(character) != 0) {
            text += ' ';
        } else {
            text += g_unichar_iscntrl(character) != 0 || reorders || is_noncharacter ? "\uFFFD" : spelling;
        }
    });
    return text;
}

std::size_t columns_of(std::string_view text) {
    if (is_plain(text)) return text.size();
    std::size_t columns = 0;
    for_each_character(text, [&](gunichar character, std::string_view /*spelling*/) {
        if (character < 0x80) {
            ++columns;
        } else if (g_unichar_iszerowidth(character) == 0) {
            columns += g_unichar_iswide(character) != 0 ? 2 : 1;
        }
    });
    return columns;
}

}  // namespace heapscope
