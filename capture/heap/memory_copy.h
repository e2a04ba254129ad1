// A copy of a paused program's heap and static data, so that it can go on while we walk them.
#pragma once

#include <memory>
#include <vector>

#include "capture/heap/target.h"

namespace heapscope {

/// The fields that we need of the runtime's descriptor of a block, or of the group that the block starts.
struct BlockDescriptor {
    Address start;
    Address free;  // all ones if the group is not in use
    Address link;  // in any later block of a group, to the descriptor of the first
    Word unused[2];
    std::uint16_t generation[3];
    std::uint16_t flags;
    std::uint32_t blocks;
    std::uint32_t padding[3];

    [[nodiscard]] bool is_large() const { return (flags & 2U) != 0; }
    [[nodiscard]] bool is_pinned() const { return (flags & 4U) != 0; }
    [[nodiscard]] bool is_compact() const { return (flags & 512U) != 0; }
};
static_assert(sizeof(BlockDescriptor) == 64);

class MemoryCopy {
public:
    /// Leaves out free blocks and the contents of large byte arrays, which read as zeros.
    explicit MemoryCopy(const Target& target);

    [[nodiscard]] const AddressRange& heap() const { return heap_; }
    [[nodiscard]] Bytes copied() const { return copied_; }
    /// The address must be in the heap. A page past its end can be read too.
    [[nodiscard]] Word* in_heap(Address address) const { return words_.get() + (address - heap_.start) / sizeof(Word); }
    [[nodiscard]] const BlockDescriptor& descriptor_of(Address address) const;
    /// In the heap, the static data or the executable. Throws for any other address.
    [[nodiscard]] Word word(Address address) const;

private:
    struct Unmap {
        std::size_t size;
        void operator()(Word* words) const;
    };

    const Target& target_;
    AddressRange heap_;
    Bytes copied_ = 0;
    std::unique_ptr<Word[], Unmap> words_;
    std::vector<std::pair<AddressRange, std::vector<char>>> static_data_;
};

[[noreturn]] void refuse_heap(std::string_view sign);

}  // namespace heapscope
