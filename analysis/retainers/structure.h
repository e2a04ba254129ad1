// The shape of a heap: a small tree in which the inside of a list, a map or a chain is one part.
#pragma once

#include <vector>

#include "analysis/retainers/ownership.h"
#include "analysis/retainers/vocabulary.h"

namespace heapscope {

using PartId = Id<struct Part>;
constexpr PartId root_part(0);

struct Amount {
    std::int64_t count = 0;
    Bytes bytes = 0;

    Amount& operator+=(const Amount& other) { return *this = {count + other.count, bytes + other.bytes}; }
    Amount& operator-=(const Amount& other) { return *this += {-other.count, -other.bytes}; }
};

/// All objects that are reached by the same steps.
struct Part {
    PartId parent;
    KindId kind;              // of its first object; for threads, the most common
    std::uint32_t field = 0;  // of the parent's objects that leads here
    std::uint32_t depth = 0;
    std::int64_t objects = 0;
    std::int64_t entries = 0;   // those of its objects that the parent's point to
    bool has_siblings = false;  // its parent's objects have other pointer fields too
    Bytes own = 0;
    Bytes total = 0;                                         // with all parts below it
    Bytes sliced = 0;                                        // what its ByteStrings and Texts use of their arrays
    Bytes sliced_arrays = 0;                                 // the size of those that it keeps
    std::vector<std::pair<std::uint32_t, Amount>> contents;  // by index into the meanings
    std::vector<PartId> children;
    /// The most common kind among a collection's elements that are static or have another keeper, and their number.
    std::pair<KindId, std::int64_t> borrowed;

    // Threads stand under the root, since what keeps one changes whenever it blocks or wakes.
    PartId keeper;  // of most of them
    KindId frame;   // the innermost of the user's own code, in most of them
};

struct Structure {
    const ObjectKinds* kinds = nullptr;
    std::vector<KindInfo> infos;
    Indexed<std::vector<Part>> parts;  // each after its parent

    [[nodiscard]] const ObjectKind& kind_of(PartId part) const { return (*kinds)[parts[part].kind]; }
    [[nodiscard]] const KindInfo& info_of(PartId part) const { return infos[parts[part].kind]; }
};

/// A snapshot with all that is worked out for each of its objects.
struct AnalysedSnapshot {
    ObjectGraph graph;
    Ownership ownership;
    Structure structure;
    std::vector<PartId> part_of;  // by object
};

/// The snapshot must outlive it.
[[nodiscard]] AnalysedSnapshot analyse_snapshot(const Snapshot& snapshot, const OwnCode& own);

}  // namespace heapscope
