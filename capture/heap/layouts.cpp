#include "capture/heap/layouts.h"

#include <algorithm>
#include <array>

#include "parsers/closure_types.h"

namespace heapscope {
namespace {

struct TypeRule {
    std::string_view start;  // of the closure type's name
    Shape shape;
    Role role;
};

// The first that matches is used.
constexpr std::array<TypeRule, 31> type_rules{{
    {"CONSTR", Shape::Fixed, Role::Constructor},
    {"FUN", Shape::Fixed, Role::Function},
    {"THUNK_SELECTOR", Shape::Selector, Role::Thunk},
    {"THUNK", Shape::Fixed, Role::Thunk},
    {"BCO", Shape::ByteCode, Role::Function},
    {"AP_STACK", Shape::SavedStack, Role::Thunk},
    {"AP", Shape::Application, Role::Thunk},
    {"PAP", Shape::Application, Role::Function},
    {"CONTINUATION", Shape::SavedStack, Role::Function},
    {"IND_STATIC", Shape::StaticIndirection, Role::TopLevel},
    {"IND", Shape::Indirection, Role::Runtime},
    {"BLACKHOLE", Shape::Blackhole, Role::Thunk},
    {"BLOCKING_QUEUE", Shape::Fixed, Role::Runtime},
    {"MVAR", Shape::Fixed, Role::Cell},
    {"TVAR", Shape::Fixed, Role::Cell},
    {"MUT_VAR", Shape::Fixed, Role::Cell},
    {"ARR_WORDS", Shape::ByteArray, Role::ByteArray},
    {"MUT_ARR_PTRS", Shape::Array, Role::Array},
    {"SMALL_MUT_ARR_PTRS", Shape::SmallArray, Role::Array},
    {"WEAK", Shape::Weak, Role::Runtime},
    {"PRIM", Shape::Fixed, Role::Runtime},
    {"MUT_PRIM", Shape::Fixed, Role::Runtime},
    {"TSO", Shape::Thread, Role::Thread},
    {"STACK", Shape::Stack, Role::Stack},
    {"TREC_CHUNK", Shape::TransactionChunk, Role::Runtime},
    {"COMPACT_NFDATA", Shape::Compact, Role::Runtime},
    {"RET_BCO", Shape::ByteCodeFrame, Role::Frame},
    {"RET_BIG", Shape::LargeFrame, Role::Frame},
    {"RET_FUN", Shape::FunctionFrame, Role::Frame},
    {"RET_SMALL", Shape::SmallFrame, Role::Frame},
    {"UNDERFLOW_FRAME", Shape::Underflow, Role::Frame},
}};

TypeRule rule_for(std::string_view type) {
    const auto* const rule =
        std::ranges::find_if(type_rules, [&](const TypeRule& each) { return type.starts_with(each.start); });
    if (rule != type_rules.end()) return *rule;
    if (!type.ends_with("_FRAME")) refuse_heap("an object has no known type");
    return {type, Shape::SmallFrame, Role::Frame};
}

Bitmap small_bitmap(Word word) { return {.size = word & 63U, .small = word >> 6U}; }

Address offset_from(Address info, Word field) { return info + static_cast<Address>(static_cast<std::int32_t>(field)); }

bool is_slice_constructor(std::string_view name) {
    return (name.starts_with("bytestring-") && (name.ends_with(".BS") || name.ends_with(".PS"))) ||
           name.ends_with(":Data.Text.Internal.Text");
}

}  // namespace

Bitmap Layouts::large_bitmap(Address address) const {
    return {.size = memory_.word(address), .large = address + sizeof(Word)};
}

Bitmap Layouts::bitmap_of_byte_code(Address object) const {
    return large_bitmap(object + (header() + 4) * sizeof(Word));
}

Bitmap Layouts::arguments_of(Address info) const {
    constexpr std::uint32_t general = 0;
    constexpr std::uint32_t general_large = 1;
    const Address start = info - target_.tables().table_size();
    const auto kind = static_cast<std::uint32_t>(memory_.word(start - sizeof(Word)));
    if (kind == general) return small_bitmap(memory_.word(start - 2 * sizeof(Word)));
    if (kind == general_large) return large_bitmap(offset_from(info, memory_.word(start - 2 * sizeof(Word))));
    return small_bitmap(memory_.word(target_.symbol("stg_arg_bitmaps").start + kind * sizeof(Word)));
}

Layout Layouts::read(Address info) const {
    const ExecutableTables& tables = target_.tables();
    const Address start = info - target_.load_offset() - tables.table_size();
    const auto table = tables.standard_part(start);
    if (!table) refuse_heap("an object's code lies outside its executable");
    const std::string_view type = closure_type_name(table->type);
    const TypeRule rule = rule_for(type);
    Layout layout{start, type, rule.shape, rule.role, header(), table->pointers};
    if (rule.role == Role::Thunk && rule.shape != Shape::Blackhole) ++layout.first_field;
    layout.words = layout.first_field + (rule.shape == Shape::Selector ? 1 : table->pointers + table->other_words);

    const bool is_compiled_code =
        (rule.shape == Shape::Fixed && (rule.role == Role::Function || rule.role == Role::Thunk)) ||
        rule.role == Role::Frame;
    if (is_compiled_code && table->tag_or_references != 0)
        layout.references = offset_from(info, static_cast<Word>(table->tag_or_references));

    if (rule.role == Role::Constructor) layout.is_slice = is_slice_constructor(tables.constructor_name(start));
    if (rule.role == Role::Function && rule.shape == Shape::Fixed) layout.bitmap = arguments_of(info);
    if (rule.shape == Shape::SmallFrame)
        layout.bitmap = small_bitmap(table->pointers | Word{table->other_words} << 32U);
    if (rule.shape == Shape::LargeFrame) layout.bitmap = large_bitmap(offset_from(info, table->pointers));
    return layout;
}

}  // namespace heapscope
