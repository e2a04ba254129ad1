#include "parsers/executable/reader.h"

#include <algorithm>
#include <cstring>

#include "parsers/band_names.h"
#include "parsers/closure_types.h"
#include "parsers/error.h"
#include "parsers/executable/elf_file.h"
#include "parsers/executable/symbol_names.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// A band is the address at which a table starts. The code that it describes follows it, and profiling adds two words.
constexpr std::uint64_t plain_table_size = 16;
constexpr std::uint64_t profiled_table_size = 32;

/// The last two words of an info table.
struct StandardTable {
    std::uint32_t pointers;
    std::uint32_t other_words;
    std::uint32_t type;
    std::int32_t tag_or_references;
};

template <class Value>
std::optional<Value> value_at(const ElfFile& file, std::uint64_t address) {
    const std::string_view bytes = file.bytes_at(address);
    if (bytes.size() < sizeof(Value)) return std::nullopt;
    Value value{};
    std::memcpy(&value, bytes.data(), sizeof(Value));
    return value;
}

/// Whether an object of this kind can have this layout. `THUNK_2_0` has two pointers and nothing else.
bool is_possible(std::string_view type, const StandardTable& table) {
    constexpr std::uint32_t most_words = 1 << 16;
    if (type.empty() || type.starts_with("INVALID") || type.starts_with("RET_") || type.ends_with("_FRAME"))
        return false;
    if (is_digit(type.back())) return type.ends_with(fmt::format("_{}_{}", table.pointers, table.other_words));
    return table.pointers < most_words && table.other_words < most_words;
}

/// A constructor's table is preceded by the offset of its name, as -hT prints it.
bool name_constructor(InfoTable& table, const ElfFile& file, std::uint64_t start, std::uint64_t code) {
    const auto offset = value_at<std::int32_t>(file, start - 8);
    std::string_view text = offset ? file.bytes_at(code + static_cast<std::uint64_t>(*offset)).substr(0, 1000) : "";
    text = take_until(text, '\0');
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

/// What the tables say by themselves, which stripping leaves. Nothing if any of them is no table.
std::optional<std::map<std::uint64_t, InfoTable>> read_tables(const ElfFile& file,
                                                              const std::set<std::uint64_t>& addresses,
                                                              std::uint64_t table_size) {
    std::map<std::uint64_t, InfoTable> tables;
    for (const std::uint64_t start : addresses) {
        // Shared libraries are loaded far above any executable.
        if (start == 0 || start >> 40 != 0) continue;
        const auto standard = value_at<StandardTable>(file, start + table_size - sizeof(StandardTable));
        const std::string_view type = standard ? closure_type_name(standard->type) : "";
        if (!standard || !is_possible(type, *standard)) return std::nullopt;
        InfoTable& table = tables[start] = {.closure_type = std::string(type)};
        if (type.starts_with("CONSTR") && !name_constructor(table, file, start, start + table_size))
            return std::nullopt;
    }
    return tables;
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
            table.closure_type.ends_with("PRIM"))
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

Profile read_executable(const std::string& path, const std::set<std::uint64_t>& addresses) {
    const ElfFile file(path);
    Profile profile{.format = FileKind::Executable};
    if (addresses.empty()) return profile;
    if (file.is_relocated())
        throw Error(
            "this executable is position-independent, so a profile's addresses do not say where in it they lie; link "
            "it without -pie");

    for (const std::uint64_t table_size : {plain_table_size, profiled_table_size}) {
        auto tables = read_tables(file, addresses, table_size);
        if (!tables) continue;
        const std::vector<Symbol> symbols = file.code_symbols();
        for (auto& [start, table] : *tables) {
            if (table.label.empty()) name_code(table, file, symbols, start + table_size);
        }
        profile.info_tables = std::move(*tables);
        profile.run.profiled = table_size == profiled_table_size;
        return profile;
    }
    throw Error(
        "this is not the executable that wrote the profile, whose addresses lead to no info tables in it. Any rebuild "
        "moves them, so profile this build again");
}

}  // namespace heapscope
