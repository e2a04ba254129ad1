// How the objects of each info table are laid out, as in rts/storage/InfoTables.h and Closures.h.
#pragma once

#include <tsl/robin_map.h>

#include <deque>

#include "capture/heap/memory_copy.h"
#include "parsers/model/name_table.h"
#include "parsers/model/snapshot.h"

namespace heapscope {

enum class Shape : std::uint8_t {
    Fixed,  // its pointers come first, and the table counts them
    Selector,
    Indirection,
    Blackhole,
    StaticIndirection,
    Application,  // PAP and AP
    SavedStack,   // AP_STACK and CONTINUATION
    ByteArray,
    Array,
    SmallArray,
    Weak,
    Thread,
    Stack,
    TransactionChunk,
    ByteCode,
    Compact,
    // Stack frames
    SmallFrame,
    LargeFrame,
    FunctionFrame,
    ByteCodeFrame,
    Underflow,
};

/// A set bit marks a word that is no pointer.
struct Bitmap {
    std::uint64_t size = 0;
    Word small = 0;
    Address large = 0;  // where its bits are, if it has more than a word's
};

struct Layout {
    Address table = 0;  // its start, in the file
    std::string_view type;
    Shape shape = Shape::Fixed;
    Role role = Role::Runtime;
    std::uint32_t first_field = 0;  // in words, past the header and a thunk's spare word
    std::uint32_t pointers = 0;     // for a selector thunk, the field that it selects
    std::uint32_t words = 0;        // all of an object of fixed size
    Address references = 0;         // its SRT: the static closures that its code may use
    Bitmap bitmap;                  // of a frame's words, or a function's arguments
    bool is_slice = false;          // a ByteString or a Text, whose last word is its length
    KindId kind;                    // once an object of it has been met
};

class Layouts {
public:
    Layouts(const Target& target, const MemoryCopy& memory) : target_(target), memory_(memory) {}

    /// In words.
    [[nodiscard]] std::uint32_t header() const { return target_.run().profiled ? 3 : 1; }

    /// Throws if this is no info pointer. The reference lasts.
    [[nodiscard]] Layout& of(Address info) {
        const auto known = by_info_.find(info);
        return known != by_info_.end() ? *known->second : *(by_info_[info] = &layouts_.emplace_back(read(info)));
    }

    /// That of a byte-code object's arguments.
    [[nodiscard]] Bitmap bitmap_of_byte_code(Address object) const;

private:
    [[nodiscard]] Layout read(Address info) const;
    [[nodiscard]] Bitmap large_bitmap(Address address) const;
    [[nodiscard]] Bitmap arguments_of(Address info) const;

    const Target& target_;
    const MemoryCopy& memory_;
    std::deque<Layout> layouts_;
    tsl::robin_map<Address, Layout*, MixedBits> by_info_;
};

}  // namespace heapscope
