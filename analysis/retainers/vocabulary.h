// What each kind of object is to a programmer.
#pragma once

#include <string>
#include <vector>

#include "analysis/own_code.h"
#include "parsers/model/snapshot.h"

namespace heapscope {

/// A structure of many objects that a path shows as one step.
struct CollectionType {
    std::string_view name;
    std::string_view module;  // a pattern
    std::string_view label;   // of its constructor, or empty for any
    std::string_view links;   // the start of a closure type that joins its nodes, if any does
};

struct KindInfo {
    /// The same for kinds that make up one structure, when one of them points to another.
    std::uint32_t family = 0;
    const CollectionType* collection = nullptr;
    /// How its objects are listed among a holder's contents. It is the same in every snapshot.
    Name name;
    SourceSpan source;
    std::string_view word;  // such as `Session` or `IORef`; empty for code without a name
    bool is_own = false;
    bool is_wrapper = false;  // a library's box around a cell or an array, which is no step of its own
};

/// By kind. One more, at the end, stands for the unused parts of pinned blocks.
[[nodiscard]] std::vector<KindInfo> infos_of(const ObjectKinds& kinds, const OwnCode& own);

constexpr std::string_view list_name = "list";
constexpr std::string_view thunk_name = "thunk";
constexpr std::string_view function_name = "closure";
constexpr std::string_view weak_pointer_name = "weak pointer";

}  // namespace heapscope
