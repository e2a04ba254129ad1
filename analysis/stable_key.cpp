#include "analysis/stable_key.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "parsers/model/band_name.h"
#include "parsers/strings.h"
#include "parsers/unicode.h"

namespace heapscope {
namespace {

std::string_view without_digits(std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

/// Whether GHC made the name up. It numbers these, and the numbers shift with any edit.
bool is_generated(std::string_view name) {
    const std::string_view binder = without_digits(name.substr(name.find_last_of(":.") + 1));
    return binder.starts_with('$') || contains(" sat lvl ds eta wild ipv ww lwild fail ", fmt::format(" {} ", binder));
}

/// A unique is a tag letter and a number in base 62. Words such as `_size` and `_sha256` fit that too, and are told
/// from it by having no capital, and no digit that a letter follows.
bool is_unique(std::string_view suffix, bool certain) {
    if (suffix.size() < 3 || suffix.size() > 6 || !contains("srabcdiX", suffix.substr(0, 1))) return false;
    if (!std::ranges::all_of(suffix, is_alphanumeric)) return false;
    const std::string_view number = suffix.substr(1);
    return certain || is_digit(number.front()) || std::ranges::any_of(number, is_upper) ||
           std::ranges::any_of(without_digits(number), is_digit);
}

std::string strip_unique(std::string_view name, bool local_binder) {
    const std::size_t mark = name.rfind('_');
    if (mark != npos && mark > 0) {
        const std::string_view stem = name.substr(0, mark);
        const std::string_view suffix = name.substr(mark + 1);
        // Almost every local binder that -hd names ends in an `s` unique, even one that reads like a word.
        if (is_unique(suffix, is_generated(stem) || (local_binder && suffix.starts_with('s') && suffix.size() <= 4)))
            name = stem;
    }
    return std::string(is_generated(name) && !name.ends_with('$') ? without_digits(name) : name);
}

std::string stack_key(std::string_view text) {
    std::string key;
    for (const std::string_view label : split_stack(text)) key += (key.empty() ? "" : "/") + without_unique(label);
    return key;
}

std::string qualified_key(std::string_view name) {
    name = trim(name);
    const QualifiedName parts = split_qualified(name);
    if (parts.module.empty()) return std::string(name);
    // GHC 9.10 added the unit to -hd names; a key without it also survives that upgrade.
    if (name.starts_with('<')) return fmt::format("<{}.{}>", parts.module, strip_unique(parts.name, true));
    return fmt::format("{}{}{}.{}", package_of(parts.unit), parts.unit.empty() ? "" : ":", parts.module, parts.name);
}

/// A two-level key of ghc-debug lists further names in brackets.
std::string closure_key(std::string_view name) {
    std::string key;
    for (std::size_t end = name.find_first_of("[,"); end != npos && end + 1 < name.size();
         end = name.find_first_of("[,", end + 1)) {
        if (split_qualified(name.substr(end + 1, 300)).unit.empty()) continue;
        key += qualified_key(name.substr(0, end)) + name[end];
        name.remove_prefix(end + 1);
        end = 0;
    }
    return key + qualified_key(name);
}

std::string info_table_key(const InfoTable& table) {
    std::string type;
    for (const std::string_view word : split_words(table.type))
        type += (is_lower(word.front()) ? strip_unique(word, false) : std::string(word)) + " ";
    return fmt::format("{}{}{} ({}{}{})", table.module, table.label.empty() ? "" : ".",
                       strip_unique(table.label, false), trim(type), type.empty() ? "" : ", ", table.closure_type);
}

std::string key_bytes(const Band& band, const Heap& heap) {
    switch (heap.breakdown) {
        case Breakdown::Stack:
        case Breakdown::CostCentre:
        case Breakdown::Retainer: return stack_key(split_id(band.name).text);
        case Breakdown::InfoTable:
            return band.info_table != no_id   ? info_table_key(heap.info_tables[band.info_table])
                   : parse_address(band.name) ? std::string(unnamed_key)
                                              : band.name;
        case Breakdown::Source: return std::string(file_of(band.name));
        default: return closure_key(split_id(band.name).text);
    }
}

}  // namespace

bool is_unnamed(std::string_view name) { return name == unnamed_key || parse_address(name); }

std::string without_unique(std::string_view name) {
    const bool from_compiler = name.starts_with("CAF:") || is_generated(name.substr(0, name.rfind('_')));
    return from_compiler ? strip_unique(name, false) : std::string(name);
}

std::string_view file_of(std::string_view source) {
    // The span is the longest tail of digits and punctuation, which spares a Windows drive's colon.
    const std::size_t span = source.find(':', source.find_last_not_of("0123456789:,()-") + 1);
    return source.substr(0, span);
}

std::optional<int> line_of(std::string_view source) {
    const std::size_t start = source.find_first_of("0123456789", file_of(source).size());
    int line = 0;
    if (start == npos || std::from_chars(source.data() + start, source.data() + source.size(), line).ec != std::errc{})
        return std::nullopt;
    return line;
}

std::string file_and_line(std::string_view source) {
    const auto line = line_of(source);
    return line ? fmt::format("{}:{}", file_of(source), *line) : std::string(source);
}

std::string stable_key(const CostCentre& centre) {
    return valid_utf8(CostCentre{without_unique(centre.label), centre.module}.qualified());
}

std::string stable_key(const Band& band, const Heap& heap) {
    return band.left_out > 0 ? "" : valid_utf8(key_bytes(band, heap));
}

}  // namespace heapscope
