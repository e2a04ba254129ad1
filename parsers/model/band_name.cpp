#include "parsers/model/band_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "parsers/model/name_table.h"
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
    constexpr std::string_view letters = "cmdyrbTie";
    const std::size_t index = letters.find(flag[2]);
    if (index != npos) return static_cast<Breakdown>(index + 1);
    return contains("CMDYRB", flag.substr(2))
               ? static_cast<Breakdown>(letters.find(static_cast<char>(flag[2] + 32)) + 1)
               : Breakdown::Unknown;
}

Breakdown breakdown_of_names(const std::vector<Band>& bands) {
    const auto all = [&](auto test) { return std::ranges::all_of(bands, test, &Band::name); };
    const auto any = [&](auto test) { return std::ranges::any_of(bands, test, &Band::name); };
    using Name = std::string_view;
    if (bands.empty()) return Breakdown::Unknown;
    if (all([](Name name) { return parse_address(name).has_value(); })) return Breakdown::InfoTable;
    if (all(is_number)) return Breakdown::Era;
    if (all([](Name name) { return contains(" LAG USE INHERENT_USE DRAG VOID ", fmt::format(" {} ", name)); })) {
        return Breakdown::Biography;
    }
    if (any([](Name name) { return split_id(name).id.has_value(); })) {
        const bool stacks =
            any([](Name name) { return name == "MAIN" || contains(name, ".CAF") || name.ends_with("..."); });
        const bool sets =
            any([](Name name) { return name == "MANY" || name.ends_with(")CAF") || contains(name, "SYSTEM,"); });
        return sets && !stacks ? Breakdown::Retainer : Breakdown::Stack;
    }
    if (any([](Name name) { return name.starts_with('<') && name.ends_with('>'); })) return Breakdown::Description;
    if (any([](Name name) { return !split_qualified(name).unit.empty(); })) return Breakdown::ClosureType;
    if (any([](Name name) { return name == "*" || name.starts_with("->"); })) return Breakdown::Type;
    if (any([](Name name) { return name.starts_with("THUNK") || name.starts_with("FUN_"); }))
        return Breakdown::ClosureType;
    if (any([](Name name) { return name == "MAIN" || name.starts_with("GHC."); })) return Breakdown::Module;
    return Breakdown::Unknown;
}

}  // namespace

NumberedName split_id(std::string_view name) {
    const std::size_t close = name.starts_with('(') ? name.find(')') : npos;
    if (close == npos) return {std::nullopt, name};
    const auto id = parse_whole<std::uint32_t>(name.substr(1, close - 1), 10);
    return {id, id ? name.substr(close + 1) : name};
}

QualifiedName split_qualified(std::string_view name) {
    QualifiedName parts{.name = name};
    if (name.size() > 2 && name.front() == '<' && name.back() == '>') name = name.substr(1, name.size() - 2);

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

std::string_view package_of(std::string_view unit) {
    // The version is the first part made of digits and dots: `base64-bytestring-1.2.1-inplace`.
    for (std::size_t dash = unit.find('-'); dash != npos; dash = unit.find('-', dash + 1)) {
        const std::string_view part = unit.substr(dash + 1, unit.find('-', dash + 1) - dash - 1);
        if (!part.empty() && part.find_first_not_of("0123456789.") == npos) return unit.substr(0, dash);
    }
    return unit.substr(0, unit.find('_'));  // GHC 7.10 wrote `conta_2C3ZI8RgPO2LBMidXKTvIU`
}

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

bool is_runtime_name(std::string_view name) {
    return name.size() > 1 && is_upper(name.front()) &&
           std::ranges::all_of(name, [](char c) { return is_upper(c) || is_digit(c) || c == '_'; });
}

std::optional<std::uint64_t> parse_address(std::string_view name) {
    return name.starts_with("0x") ? parse_whole<std::uint64_t>(name.substr(2), 16) : std::nullopt;
}

std::set<std::uint64_t> addresses_in(const Heap& heap) {
    std::set<std::uint64_t> addresses;
    for (const Band& band : heap.bands) {
        if (const auto address = parse_address(band.name)) addresses.insert(*address);
    }
    return addresses;
}

void number_namesakes(std::vector<Band>& bands) {
    NameTable names;
    std::vector<std::uint32_t> ids;
    std::vector<std::uint32_t> uses(bands.size());
    for (const Band& band : bands) ++uses[ids.emplace_back(names.intern(band.name))];
    std::vector<std::uint32_t> numbered(bands.size());
    for (std::size_t i = 0; i < bands.size(); ++i) {
        if (uses[ids[i]] > 1) bands[i].name = fmt::format("({}){}", ++numbered[ids[i]], bands[i].name);
    }
}

Breakdown infer_breakdown(const std::vector<std::string>& rts_flags, const std::vector<Band>& bands) {
    for (const std::string& flag : rts_flags) {
        if (const Breakdown stated = breakdown_of_flag(flag); stated != Breakdown::Unknown) return stated;
    }
    return breakdown_of_names(bands);
}

}  // namespace heapscope
