#include "parsers/band_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "parsers/command_line.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text, int base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

bool is_identifier_character(char c) {
    return is_alphanumeric(c) || c == '_' || c == '\'' || static_cast<unsigned char>(c) >= 0x80;
}

/// The length of `Data.Map.` in `Data.Map.Bin`.
std::size_t module_prefix_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() && is_upper(text[length])) {
        std::size_t end = length;
        while (end < text.size() && is_identifier_character(text[end])) ++end;
        if (end + 1 >= text.size() || text[end] != '.') break;
        length = end + 1;
    }
    return length;
}

Breakdown breakdown_of_flag(std::string_view flag) {
    if (flag.size() != 3 || !flag.starts_with("-h")) return Breakdown::Unknown;  // a longer flag is a filter
    const std::size_t index = breakdown_letters.find(flag[2]);
    if (index != npos) return static_cast<Breakdown>(index + 1);
    return contains("CMDYRB", flag.substr(2))
               ? static_cast<Breakdown>(breakdown_letters.find(static_cast<char>(flag[2] + 32)) + 1)
               : Breakdown::Unknown;
}

/// Removes the `(308)` that -hc and -hr put before a name.
std::optional<std::uint32_t> take_number(std::string_view& label) {
    const std::size_t close = label.starts_with('(') ? label.find(')') : npos;
    const auto number = close == npos ? std::nullopt : parse_whole<std::uint32_t>(label.substr(1, close - 1), 10);
    if (number) label.remove_prefix(close + 1);
    return number;
}

std::optional<std::uint64_t> parse_address(std::string_view text) {
    return text.starts_with("0x") ? parse_whole<std::uint64_t>(text.substr(2), 16) : std::nullopt;
}

bool is_bracketed(std::string_view text) { return text.size() > 2 && text.front() == '<' && text.back() == '>'; }

/// ghc-debug has a second colon where GHC has a dot: `ghc-prim:GHC.Types::`.
Name::Qualified split_qualified(std::string_view name) {
    Name::Qualified parts{.name = name};

    const std::string_view unit = name.substr(0, name.find(':'));
    const bool has_unit =
        !unit.empty() && unit.size() + 1 < name.size() && is_upper(name[unit.size() + 1]) &&
        std::ranges::all_of(unit, [](char c) { return is_alphanumeric(c) || contains("-._+", {&c, 1}); });
    if (has_unit) name.remove_prefix(unit.size() + 1);

    const auto path = static_cast<std::size_t>(
        std::ranges::find_if(name, [](char c) { return c != '.' && !is_identifier_character(c); }) - name.begin());
    const bool of_ghc_debug = has_unit && path + 1 < name.size() && name[path] == ':' && name[path - 1] != '.';
    const std::size_t prefix = of_ghc_debug ? path + 1 : module_prefix_length(name);
    if (prefix == 0) return parts;
    return {has_unit ? unit : "", name.substr(0, prefix - 1), name.substr(prefix)};
}

/// Operators can hold `/` themselves, so this is a good guess.
std::vector<std::string_view> split_stack(std::string_view text) {
    std::vector<std::string_view> labels;
    std::size_t start = 0;
    for (std::size_t slash = text.find('/'); slash != npos; slash = text.find('/', slash + 1)) {
        const bool starts_label = slash == start;  // `/=`
        const bool bracketed = slash == start + 1 && text[start] == '<' &&
                               contains(text.substr(slash, text.find('/', slash + 1) - slash), ">");  // `</>`
        if (starts_label || bracketed || slash + 1 == text.size()) continue;
        labels.push_back(text.substr(start, slash - start));
        start = slash + 1;
    }
    labels.push_back(text.substr(start));
    return labels;
}

Name::Closure parse_closure(std::string_view text) {
    if (is_bracketed(text)) {
        const Name::Qualified binding = split_qualified(text.substr(1, text.size() - 2));
        if (!binding.module.empty()) return {.object = binding, .is_binding = true};
    }
    // Constructors can hold brackets and commas too, so a further name starts only where a unit follows.
    std::vector<Name::Qualified> parts;
    for (std::size_t end = text.find_first_of("[,"); end != npos; end = text.find_first_of("[,", end + 1)) {
        if (split_qualified(text.substr(end + 1, 300)).unit.empty()) continue;
        parts.push_back(split_qualified(text.substr(0, end + 1)));
        text.remove_prefix(end + 1);
        end = 0;
    }
    if (parts.empty()) return {.object = split_qualified(text)};
    parts.push_back(split_qualified(text));
    return {.object = parts.front(), .pointees = {parts.begin() + 1, parts.end()}};
}

Name::Identity identify(std::string_view text, Breakdown breakdown) {
    if (const auto address = parse_address(text)) return Name::Info{*address, nullptr};
    switch (breakdown) {
        case Breakdown::Stack: return Name::Stack{split_stack(text)};
        case Breakdown::Unknown:
        case Breakdown::Description:
        case Breakdown::TwoLevel:
        case Breakdown::ClosureType: return parse_closure(text);
        case Breakdown::Source:
        case Breakdown::File: return Name::Location{std::string(text)};
        default: return Name::Text{};
    }
}

Breakdown breakdown_of_labels(std::span<const std::string_view> labels) {
    const auto all = [&](auto test) { return std::ranges::all_of(labels, test); };
    const auto any = [&](auto test) { return std::ranges::any_of(labels, test); };
    using Label = std::string_view;
    if (labels.empty()) return Breakdown::Unknown;
    if (all([](Label label) { return parse_address(label).has_value(); })) return Breakdown::InfoTable;
    if (all(is_number)) return Breakdown::Era;
    if (all([](Label label) { return contains(" LAG USE INHERENT_USE DRAG VOID ", fmt::format(" {} ", label)); }))
        return Breakdown::Biography;
    if (any([](Label label) { return take_number(label).has_value(); })) {
        const bool stacks =
            any([](Label label) { return label == "MAIN" || contains(label, ".CAF") || label.ends_with("..."); });
        const bool sets =
            any([](Label label) { return label == "MANY" || label.ends_with(")CAF") || contains(label, "SYSTEM,"); });
        return sets && !stacks ? Breakdown::Retainer : Breakdown::Stack;
    }
    if (any(is_bracketed)) return Breakdown::Description;
    if (any([](Label label) { return !split_qualified(label).unit.empty(); })) return Breakdown::ClosureType;
    if (any([](Label label) { return label == "*" || label.starts_with("->"); })) return Breakdown::Type;
    if (any([](Label label) { return label.starts_with("THUNK") || label.starts_with("FUN_"); }))
        return Breakdown::ClosureType;
    if (any([](Label label) { return label == "MAIN" || label.starts_with("GHC."); })) return Breakdown::Module;
    return Breakdown::Unknown;
}

}  // namespace

Name parse_name(std::string_view label, Breakdown breakdown) {
    // GHC 10 pools all info tables that have no record under address 0, as our stable keys do.
    if (label == "0x0" || label == Name::of_unnamed_info_tables().text()) return Name::of_unnamed_info_tables();
    if (label == Name::of_uncounted().text()) return Name::of_uncounted();
    const auto number = take_number(label);
    return Name(std::string(label), [&](std::string_view text) { return identify(text, breakdown); }).numbered(number);
}

bool is_c_finaliser_list(const Name& name) { return contains(name.text(), "C_FINALIZER_LIST"); }

CostCentre parse_cost_centre(std::string_view text) {
    const Name::Qualified parts = split_qualified(text);
    return {std::string(parts.name), std::string(parts.module)};
}

Breakdown infer_breakdown(const std::vector<std::string>& rts_flags, std::span<const std::string_view> labels) {
    for (const std::string& flag : rts_flags) {
        if (const Breakdown stated = breakdown_of_flag(flag); stated != Breakdown::Unknown) return stated;
    }
    return breakdown_of_labels(labels);
}

}  // namespace heapscope
