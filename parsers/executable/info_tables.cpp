#include "parsers/executable/info_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "parsers/band_names.h"
#include "parsers/closure_types.h"
#include "parsers/executable/symbol_names.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Whether an object of this kind can have this layout. `THUNK_2_0` has two pointers and nothing else.
bool is_possible(std::string_view type, const StandardTable& table) {
    constexpr std::uint32_t most_words = 1 << 16;
    if (type.empty() || type.starts_with("INVALID") || type.starts_with("RET_") || type.ends_with("_FRAME"))
        return false;
    if (is_digit(type.back())) return type.ends_with(fmt::format("_{}_{}", table.pointers, table.other_words));
    return table.pointers < most_words && table.other_words < most_words;
}

bool name_constructor(InfoTable& table, std::string_view text) {
    if (text.size() > 3 && std::ranges::all_of(text, [](char c) { return is_upper(c) || c == '_'; })) {
        table.label = text;  // one of the runtime's own, such as DEAD_WEAK
        return true;
    }
    const Name name = parse_name(text, Breakdown::ClosureType);
    const auto* const closure = name.as<Name::Closure>();
    if (closure == nullptr || closure->object.unit.empty()) return false;
    table.label = closure->object.name;
    table.module = closure->object.module;
    table.package = closure->object.package();
    return true;
}

void set_origin(InfoTable& table, const HaskellSymbol& symbol) {
    table.module = symbol.module;
    table.package = Name::Qualified{symbol.unit}.package();
}

/// Local code has no symbol. GHC puts it just before the top-level binding that it belongs to, so the next symbol's
/// module is the best guess.
void name_code(InfoTable& table, const ElfFile& file, std::span<const Symbol> symbols, std::uint64_t code) {
    auto next = std::ranges::lower_bound(symbols, code, {}, &Symbol::address);
    const bool has_symbol = next != symbols.end() && next->address == code;
    if (has_symbol && next->name.starts_with("stg_")) {
        if (table.closure_type.starts_with("THUNK") || table.closure_type.starts_with("FUN") ||
            table.closure_type.ends_with("PRIM") || table.closure_type == "BLACKHOLE")
            table.label = next->name.substr(0, next->name.rfind("_info"));
        return;
    }
    const SourceCode source = file.source_at(code);
    table.source = source.source;
    // Code that comes from no named binding is called by its label, such as L7133701809754882855.
    if (source.function.size() < 2 || !source.function.starts_with('L') || !is_digit(source.function[1]))
        table.label = source.function;
    for (; next != symbols.end(); ++next) {
        const auto symbol = parse_symbol(next->name);
        if (!symbol) continue;
        set_origin(table, *symbol);
        if (next->address == code && table.label.empty()) table.label = symbol->name;
        if (next->address != code && !table.source.known()) table.module += '?';
        return;
    }
}

}  // namespace

std::optional<StandardTable> ExecutableTables::standard_part(std::uint64_t start) const {
    return file_.value_at<StandardTable>(start + size_ - sizeof(StandardTable));
}

std::string_view ExecutableTables::constructor_name(std::uint64_t start) const {
    const auto offset = file_.value_at<std::int32_t>(start - 8);
    std::string_view text =
        offset ? file_.bytes_at(start + size_ + static_cast<std::uint64_t>(*offset)).substr(0, 1000) : "";
    return take_until(text, '\0');
}

bool ExecutableTables::is_of_object(std::uint64_t start) const {
    const auto standard = standard_part(start);
    const std::string_view type = standard ? closure_type_name(standard->type) : "";
    InfoTable unused;
    return standard && is_possible(type, *standard) &&
           (!type.starts_with("CONSTR") || name_constructor(unused, constructor_name(start)));
}

InfoTable ExecutableTables::describe(std::uint64_t start) {
    InfoTable table{.closure_type =
                        std::string(closure_type_name(standard_part(start).value_or(StandardTable{}).type))};
    if (table.closure_type.starts_with("CONSTR") && name_constructor(table, constructor_name(start))) return table;
    if (!code_symbols_) {
        code_symbols_ = file_.symbols();
        std::erase_if(*code_symbols_, [](const Symbol& symbol) { return !symbol.is_code; });
        std::ranges::stable_sort(*code_symbols_, {}, &Symbol::address);
    }
    name_code(table, file_, *code_symbols_, start + size_);
    return table;
}

}  // namespace heapscope
