#include "parsers/prof/row.h"

#include <algorithm>
#include <functional>

#include "parsers/grammar.h"
#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using namespace grammar;

constexpr std::size_t old_number_width = 6;  // of `no.` in GHC 7, which put no space before it

std::size_t byte_offset(std::string_view text, std::size_t code_points) {
    std::size_t offset = 0;
    for (; code_points >= 8 && offset + 8 <= text.size() && (load_word(&text[offset]) & high_bits) == 0; offset += 8)
        code_points -= 8;
    for (; offset < text.size(); ++offset) {
        if (!is_continuation(text[offset]) && code_points-- == 0) return offset;
    }
    return text.size();
}

/// Reads blank-separated numbers from left to right.
class Fields {
public:
    explicit Fields(std::string_view text) : position_(text.data()), end_(text.data() + text.size()) {}

    bool count(std::uint64_t& value) {
        return skip_gap() && x3::parse(position_, end_, natural, value) &&
               value <= static_cast<std::uint64_t>(limits::plausible_bytes);
    }
    bool share(std::uint16_t& tenths) {
        unsigned whole = 0;
        unsigned tenth = 0;
        auto parts = std::tie(whole, tenth);
        if (!skip_gap() || !x3::parse(position_, end_,
                                      x3::uint_parser<unsigned, 10, 1, 3>{} >> (x3::lit('.') | ',') >>
                                          x3::uint_parser<unsigned, 10, 1, 1>{},
                                      parts))
            return false;
        tenths = static_cast<std::uint16_t>(10 * whole + tenth);
        return tenths <= 1001;
    }
    [[nodiscard]] bool ended() const { return position_ == end_; }

private:
    /// Half of a report is padding, so it is passed a word at a time.
    bool skip_gap() {
        const char* const start = position_;
        for (int spaces = 8; spaces == 8 && end_ - position_ >= 8; position_ += spaces)
            spaces = std::countr_zero(load_word(position_) ^ 0x2020202020202020U) / 8;
        x3::parse(position_, end_, *blank);
        return position_ != start;
    }

    const char* position_;
    const char* end_;
};

bool parse_numbers(std::string_view text, const ProfColumns& columns, ProfRow& row) {
    Fields fields(text);
    std::uint64_t number = 0;
    if (columns.is_tree && !(fields.count(number) && number < UINT32_MAX && fields.count(row.entries))) return false;
    row.number = static_cast<std::uint32_t>(number);
    if (!fields.share(row.time_share) || !fields.share(row.alloc_share)) return false;
    if (columns.is_tree && !(fields.share(row.inherited_time_share) && fields.share(row.inherited_alloc_share)))
        return false;
    if (columns.is_exact && !(fields.count(row.ticks) && fields.count(row.bytes))) return false;
    return fields.ended();
}

/// Labels and paths can hold anything, so the numbers are the last so many words.
std::size_t find_numbers(std::string_view line, const ProfColumns& columns) {
    for (int words = (columns.is_tree ? 6 : 2) + (columns.is_exact ? 2 : 0); words > 0; --words) {
        const std::size_t gap = line.find_last_of(" \t");
        if (gap == npos) return 0;
        line = trim_end(line.substr(0, gap));
    }
    return line.size();
}

bool make_key(std::string_view names, const ProfColumns& columns, ProfRow& row, std::string& key) {
    names = trim_end(names);
    const std::size_t start = names.find_first_not_of(' ');
    if (start == npos) return false;
    row.depth = static_cast<std::uint32_t>(start - std::min(start, columns.indent));

    // A label can hold blanks, so it is cut at the column if a module starts there; if not, it is the first word.
    std::size_t cut = byte_offset(names, columns.module);
    if (cut == start && start > columns.indent) {
        row.depth = no_id;
        key.assign(1, '\n').append(names.substr(cut));
        return true;
    }
    const bool at_module = cut > start && cut < names.size() && names[cut - 1] == ' ' && !is_lower(names[cut]) &&
                           !is_blank(names[cut]) && names[cut] != '<' &&
                           contains(names.substr(cut), " ") == columns.has_source;
    if (!at_module) cut = names.find_first_not_of(" \t", names.find_first_of(" \t", start));
    if (cut == npos) return false;
    if (!at_module) {
        const auto before =
            static_cast<std::size_t>(std::ranges::count_if(names.substr(0, cut), std::not_fn(is_continuation)));
        row.shift = static_cast<std::uint32_t>(columns.module - std::min(columns.module, before));
    }
    key.assign(trim_end(names.substr(start, cut - start))).append(1, '\n').append(names.substr(cut));
    return true;
}

[[gnu::flatten]] bool parse_spaced_row(std::string_view line, const ProfColumns& columns, ProfRow& row,
                                       std::string& key) {
    std::size_t cut = std::min(columns.numbers, line.size());
    if (!parse_numbers(line.substr(cut), columns, row)) {
        cut = find_numbers(line, columns);
        if (!parse_numbers(line.substr(cut), columns, row)) return false;
    }
    return make_key(line.substr(0, cut), columns, row, key);
}

}  // namespace

std::optional<ProfColumns> ProfColumns::from_heading(std::string_view line) {
    const auto word = [](const char* text) { return x3::omit[-x3::lit(text)]; };
    if (!matches(line, x3::lit("COST CENTRE") >> "MODULE" >> word("SRC") >> word("no.") >> word("entries") >>
                           +(x3::lit("%time") >> "%alloc") >> word("ticks") >> word("bytes")))
        return std::nullopt;
    ProfColumns columns{.indent = line.find('C'),
                        .module = line.find("MODULE"),
                        .width = line.size(),
                        .is_tree = contains(line, "entries"),
                        .has_source = contains(line, "SRC"),
                        .is_exact = contains(line, "ticks")};
    if (columns.is_tree) {
        const std::size_t number = line.find("no.");
        columns.numbers = number - 1;
        columns.number_end = number + 3;
    }
    return columns;
}

bool parse_prof_row(std::string_view line, const ProfColumns& columns, ProfRow& row, std::string& key) {
    if (parse_spaced_row(line, columns, row, key)) return true;
    if (!columns.is_tree || columns.has_source || columns.number_end < old_number_width) return false;

    // In GHC 7 a wide number touches the field before it, and only the column tells them apart.
    for (const bool entries_touch : {false, true}) {
        std::string spaced(line);
        if (entries_touch) spaced.insert(byte_offset(line, columns.number_end), " ");
        spaced.insert(byte_offset(line, columns.number_end - old_number_width), " ");
        if (parse_spaced_row(spaced, columns, row, key)) return true;
    }
    return false;
}

CostCentre centre_of_key(std::string_view key) {
    const std::string_view label = take_until(key, '\n');
    const std::string_view module = key.substr(0, key.find_first_of(" \t"));
    return {std::string(label), std::string(module), std::string(trim(key.substr(module.size())))};
}

}  // namespace heapscope
