#include "analysis/retainers/vocabulary.h"

#include <algorithm>
#include <array>

#include "analysis/pattern.h"
#include "parsers/band_names.h"
#include "parsers/model/name_table.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::array<CollectionType, 11> collection_types{{
    {list_name, "^GHC.Types$", ":"},
    {"Map", "^Data.Map.Internal$"},
    {"Set", "^Data.Set.Internal$"},
    {"IntMap", "^Data.IntMap.Internal$"},
    {"IntSet", "^Data.IntSet.Internal$"},
    {"Seq", "^Data.Sequence.Internal$", "", "THUNK"},
    {"HashMap", "^Data.HashMap.", "", "SMALL_MUT_ARR_PTRS"},
    {"Chan", "^Control.Concurrent.Chan$", "ChItem", "MVAR"},
    {"TChan", "^Control.Concurrent.STM.TChan$", "TCons", "TVAR"},
    {"queue of timers", "^GHC.*Event.PSQ$"},
    {"queue of waiting threads", "", "stg_MVAR_TSO_QUEUE"},
}};

const CollectionType* collection_of(const InfoTable& table) {
    const auto* const found = std::ranges::find_if(collection_types, [&](const CollectionType& type) {
        return (type.label.empty() || type.label == table.label) && matches_pattern(type.module, table.module);
    });
    return found != collection_types.end() ? found : nullptr;
}

/// Programmers know these by their types, and not by their constructors.
std::string_view usual_name(const InfoTable& table) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 10> types{{{"BS", "ByteString"},
                                                                                   {"PS", "ByteString"},
                                                                                   {"SBS", "ShortByteString"},
                                                                                   {"I#", "Int"},
                                                                                   {"I64#", "Int64"},
                                                                                   {"W#", "Word"},
                                                                                   {"W64#", "Word64"},
                                                                                   {"D#", "Double"},
                                                                                   {"C#", "Char"},
                                                                                   {"IS", "Integer"}}};
    const auto* const type = std::ranges::find(types, table.label, [](const auto& entry) { return entry.first; });
    const bool is_of_library = table.module.starts_with("GHC.") || table.module.starts_with("Data.ByteString");
    return type != types.end() && is_of_library ? type->second : table.label;
}

std::string_view word_for(const ObjectKind& kind) {
    switch (kind.role) {
        case Role::Cell:
            if (kind.band.starts_with("MUT_VAR")) return "IORef";
            return kind.band.starts_with("MVAR") ? "MVar" : "TVar";
        case Role::Array: return "array";
        case Role::ByteArray: return "byte array";
        case Role::Runtime:
            if (kind.band == "WEAK") return weak_pointer_name;
            return kind.band == "COMPACT_NFDATA" ? "compact region" : "";
        default: return kind.table.label.starts_with("stg_") ? "" : usual_name(kind.table);
    }
}

Name content_name(const ObjectKind& kind) {
    if (kind.role == Role::Frame) return parse_name("STACK", Breakdown::ClosureType);
    const bool has_origin = kind.table.source.known() || !kind.table.module.empty();
    if (is_closure(kind.role) && has_origin) return Name::of_info_table(kind.address, kind.table);
    return parse_name(kind.lasting_band(), Breakdown::ClosureType);
}

bool is_wrapper(const ObjectKind& kind) {
    return kind.role == Role::Constructor &&
           contains(" STRef MVar TVar PlainPtr MallocPtr ForeignPtr Weak ThreadId STArray Array ",
                    " " + kind.table.label + " ") &&
           kind.table.module.starts_with("GHC.");
}

}  // namespace

std::vector<KindInfo> infos_of(const ObjectKinds& kinds, const OwnCode& own) {
    NameTable families;
    std::vector<KindInfo> infos;
    for (const ObjectKind& kind : kinds) {
        KindInfo& info = infos.emplace_back(
            KindInfo{.name = content_name(kind), .word = word_for(kind), .is_wrapper = is_wrapper(kind)});

        if (kind.role != Role::Frame) info.source = kind.table.source;
        if (!is_code(kind.role) && kind.role != Role::TopLevel) info.collection = collection_of(kind.table);
        const auto* const closure = info.name.as<Name::Closure>();
        const bool has_unit = kind.role == Role::Constructor && closure != nullptr;
        info.is_own =
            own.includes(has_unit ? closure->object.unit : kind.table.package, kind.table.module, kind.table.source);

        std::string family = info.name.text();
        if (info.collection != nullptr) family = info.collection->name;
        if (kind.role == Role::Thunk) family = thunk_name;
        if (kind.role == Role::Frame) family = std::to_string(kind.address);
        info.family = families.intern(family);
    }
    infos.push_back({families.size(), nullptr, parse_name(pinned_waste_band, Breakdown::ClosureType)});
    return infos;
}

}  // namespace heapscope
