// The graph of a heap's live objects at one moment. It holds none of their contents.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "parsers/model/heap.h"
#include "parsers/model/thread_state.h"

namespace heapscope {

/// What an object does for the path that leads through it. Snapshot files store these numbers.
enum class Role : std::uint8_t {
    Constructor,
    Thunk,
    Function,
    Cell,  // the inside of an IORef, MVar or TVar
    Array,
    ByteArray,
    Thread,
    Stack,
    Frame,    // its size is not counted in that of its stack
    Runtime,  // any other of the runtime's own objects
    // These lie outside the heap, and have no size.
    StablePointers,
    TopLevel,  // an evaluated CAF
    Static,    // one object stands for all static closures of a kind
};

[[nodiscard]] constexpr bool is_closure(Role role) { return role == Role::Thunk || role == Role::Function; }
[[nodiscard]] constexpr bool is_code(Role role) { return is_closure(role) || role == Role::Frame; }

struct ObjectKind {
    Role role = Role::Runtime;
    std::string band;           // as +RTS -hT names it
    std::uint64_t address = 0;  // of its info table, as +RTS -hi gives it
    InfoTable table;            // a thread has its label here
    std::string state;          // of a thread, such as `blocked on an MVar`
    Objects objects;
    Bytes bytes = 0;

    [[nodiscard]] bool is_in_heap() const { return role < Role::StablePointers; }
    /// Without the collector's marks on a mutable object, which come and go.
    [[nodiscard]] std::string_view lasting_band() const {
        const bool is_marked = role != Role::Constructor && (band.ends_with("_CLEAN") || band.ends_with("_DIRTY"));
        return std::string_view(band).substr(0, is_marked ? band.rfind('_') : band.size());
    }
};

using KindId = Id<ObjectKind>;
using ObjectKinds = Indexed<std::vector<ObjectKind>>;
using ObjectId = std::uint32_t;

constexpr Bytes word_bytes = 8;
constexpr Bytes block_bytes = 4096;

/// A number that only a few objects have.
struct ObjectNote {
    ObjectId object = 0;
    std::uint32_t number = 0;
    bool operator==(const ObjectNote&) const = default;
};

/// Objects are numbered as a breadth-first walk meets them, so each is a root or has a parent with a lower number.
struct ObjectGraph {
    std::vector<KindId> kinds;
    std::vector<std::uint32_t> words;          // without the two that profiling adds
    std::vector<std::uint32_t> first_edge{0};  // with one more for the end
    std::vector<ObjectId> edges;               // a constructor has one for each pointer field, in order
    std::vector<ObjectId> roots;               // in rising order
    std::vector<ObjectNote> pinned;            // the block of each small pinned array, in order of blocks
    std::vector<ObjectNote> slices;            // how many bytes of its array each ByteString or Text uses

    [[nodiscard]] ObjectId size() const { return static_cast<ObjectId>(kinds.size()); }
    [[nodiscard]] Bytes bytes_of(ObjectId object) const { return word_bytes * words[object]; }
    [[nodiscard]] std::span<const ObjectId> edges_of(ObjectId object) const {
        return {edges.data() + first_edge[object], edges.data() + first_edge[object + 1]};
    }

    /// Calls `visit(objects, waste)` for each pinned block, with the bytes of it that no live object uses.
    template <class Visit>
    void for_each_pinned_block(Visit visit) const {
        for (auto first = pinned.begin(), end = first; first != pinned.end(); first = end) {
            Bytes used = 0;
            for (; end != pinned.end() && end->number == first->number; ++end) used += bytes_of(end->object);
            visit(std::span(first, end), std::max<Bytes>(0, block_bytes - used));
        }
    }

    bool operator==(const ObjectGraph&) const = default;
};

/// The band of our own censuses for the unused parts of pinned blocks.
constexpr std::string_view pinned_waste_band = "PINNED_WASTE";

struct Snapshot {
    std::uint64_t process = 0;      // tells one run of a program from another
    Seconds time = 0;               // since that process started
    std::uint64_t collections = 0;  // so far
    ObjectKinds kinds;
    Bytes pinned_waste = 0;
    /// Most commands need only the kinds, so the graph is unpacked on demand. Throws if it is damaged.
    std::function<ObjectGraph()> load_graph;

    /// Calls `visit(kind, counted_as)` for each kind in the heap. A census counts frames as parts of their stacks.
    template <class Visit>
    void for_each_counted_kind(Visit visit) const {
        const auto stack = std::ranges::find(kinds, Role::Stack, &ObjectKind::role);
        for (const ObjectKind& kind : kinds) {
            if (kind.is_in_heap()) visit(kind, kind.role == Role::Frame && stack != kinds.end() ? *stack : kind);
        }
    }
    [[nodiscard]] Bytes bytes_with_waste() const { return bytes() + pinned_waste; }
    [[nodiscard]] std::int64_t objects() const {
        std::int64_t count = 0;
        for (const ObjectKind& kind : kinds)
            count += kind.is_in_heap() && kind.role != Role::Frame ? kind.objects.count : 0;
        return count;
    }
    [[nodiscard]] Bytes bytes() const {
        Bytes sum = 0;
        for (const ObjectKind& kind : kinds) sum += kind.bytes;
        return sum;
    }
};

}  // namespace heapscope
