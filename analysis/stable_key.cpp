#include "analysis/stable_key.h"

#include <fmt/format.h>

#include <algorithm>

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

/// `sat_s2uy` becomes `sat`, and `CAF:lvl18_r4q8` becomes `CAF:lvl`. A name that a person wrote stays as it is.
std::string without_unique(std::string_view name) {
    const bool from_compiler = name.starts_with("CAF:") || is_generated(name.substr(0, name.rfind('_')));
    return valid_utf8(from_compiler ? strip_unique(name, false) : name);
}

Name key_of(const Name::Stack& stack) {
    std::vector<std::string> frames;
    frames.reserve(stack.frames.size());
    for (const std::string_view frame : stack.frames) frames.push_back(without_unique(frame));
    return Name::of_stack(frames);
}

Name key_of(Name::Closure closure) {
    // GHC 9.10 added the unit to -hd names; a key without it also survives that upgrade.
    const std::string binder = closure.is_binding ? strip_unique(closure.object.name, true) : "";
    if (closure.is_binding) closure.object = {"", closure.object.module, binder};
    closure.object.unit = closure.object.package();
    for (Name::Qualified& pointee : closure.pointees) pointee.unit = pointee.package();
    const Name key = Name::of_closure(closure);
    std::string valid = valid_utf8(key.text());
    return valid == key.text() ? key : Name(std::move(valid));
}

Name key_of(const InfoTable& table) {
    std::string type;
    for (const std::string_view word : split_words(table.type))
        type += (is_lower(word.front()) ? strip_unique(word, false) : std::string(word)) + " ";
    // The runtime's own objects have no module, and some have no label.
    const std::string name = fmt::format("{}{}{}", table.module, table.module.empty() || table.label.empty() ? "" : ".",
                                         strip_unique(table.label, false));
    return valid_utf8(trim(fmt::format("{} ({}{}{})", name, trim(type), type.empty() ? "" : ", ", table.closure_type)));
}

}  // namespace

Name stable_key(const Name& name) {
    if (const auto* const stack = name.as<Name::Stack>()) return key_of(*stack);
    if (const auto* const closure = name.as<Name::Closure>()) return key_of(*closure);
    if (const auto* const info = name.as<Name::Info>())
        return info->table ? key_of(*info->table) : Name::of_unnamed_info_tables();
    if (const auto* const location = name.as<Name::Location>())
        return Name::of_location(valid_utf8(location->span.file()));
    return name.as<Name::Text>() != nullptr ? Name(without_unique(name.text())) : name;
}

std::string stable_key(const CostCentre& centre) {
    return CostCentre{without_unique(centre.label), valid_utf8(centre.module)}.qualified();
}

bool is_floated_out(const CostCentre& centre) {
    if (centre.source.known() || centre.label.starts_with('$') || centre.label.starts_with("CAF")) return false;
    return is_generated(centre.label) || without_digits(centre.label) != centre.label;
}

}  // namespace heapscope
