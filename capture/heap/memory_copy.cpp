#include "capture/heap/memory_copy.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>

#include "capture/proc.h"
#include "parsers/model/snapshot.h"

namespace heapscope {
namespace {

constexpr Address block = block_bytes;
constexpr Address megablock = 1 << 20;
constexpr Address descriptor_blocks = 4;  // at the start of each megablock

/// Copies ranges of the heap on several threads, since most of the time goes into getting fresh pages.
void copy_ranges(const Target& target, const std::vector<AddressRange>& ranges, const MemoryCopy& copy) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < ranges.size(); i = next++)
            target.copy(ranges[i].start, {reinterpret_cast<char*>(copy.in_heap(ranges[i].start)), ranges[i].size});
    };
    std::vector<std::future<void>> helpers(std::clamp(std::thread::hardware_concurrency(), 1U, 8U) - 1);
    for (auto& helper : helpers) helper = std::async(std::launch::async, work);
    work();
    for (auto& helper : helpers) helper.get();
}

/// The parts of a mapping that may hold live objects, with their descriptors.
class BlocksInUse {
public:
    explicit BlocksInUse(const Target& target) : target_(target) {}

    void add_mapping(const Mapping& mapping) {
        for (Address start = mapping.start; start < mapping.end;) start = add_megablock(start, mapping.end);
    }

    std::vector<AddressRange> ranges;

private:
    /// Gives the next megablock that has descriptors of its own.
    Address add_megablock(Address start, Address limit) {
        std::array<BlockDescriptor, megablock / block> descriptors{};
        target_.copy(start, {reinterpret_cast<char*>(descriptors.data()), sizeof descriptors});
        Address end = start + descriptor_blocks * block;
        bool is_empty = true;
        while (end < start + megablock) {
            const BlockDescriptor& group = descriptors.at((end - start) / block);
            const bool is_sound = group.start == end && group.blocks > 0;
            // Memory that was given back to the system reads as zeros. Anything else that is odd is copied whole.
            if (is_empty && group.start == 0) break;
            const Address size = is_sound ? std::min(group.blocks * block, limit - end) : start + megablock - end;
            if (is_sound && group.free == UINT64_MAX) {
                end = std::min(end + size, start + megablock);  // what lies past this one may be in use again
                continue;
            }
            if (std::exchange(is_empty, false)) add(start, descriptor_blocks * block);
            const bool has_only_bytes = is_sound && group.is_large() && group.blocks >= 16 &&
                                        target_.type_behind(target_.read(end)) == "ARR_WORDS";
            add(end, has_only_bytes ? block : size);
            end += size;
        }
        return std::max(start + megablock, (end + megablock - 1) / megablock * megablock);
    }

    void add(Address start, Address size) {
        if (!ranges.empty() && ranges.back().end() == start && ranges.back().size < 2 * megablock &&
            size <= megablock) {
            ranges.back().size += size;
            return;
        }
        for (Address done = 0; done < size; done += 2 * megablock)
            ranges.push_back({start + done, std::min(2 * megablock, size - done)});
    }

    const Target& target_;
};

}  // namespace

void refuse_heap(std::string_view sign) {
    throw Error("its heap is not as the runtimes of GHC 9.0 to 9.10 keep theirs ({}), so no snapshot was taken", sign);
}

void MemoryCopy::Unmap::operator()(Word* words) const { munmap(words, size); }

MemoryCopy::MemoryCopy(const Target& target) : target_(target) {
    const Address space = target.symbol("mblock_address_space").start;
    const AddressRange reserved{target.read(space), target.read(space + sizeof(Address)) - target.read(space)};
    heap_.start = reserved.start;
    std::vector<Mapping> runs;
    for (const Mapping& mapping : mappings_of(target.process())) {
        if (!mapping.is_writable || !reserved.holds(mapping.start)) continue;
        // The kernel may split one run of megablocks anywhere.
        if (runs.empty() || runs.back().end != mapping.start) runs.push_back({mapping.start});
        runs.back().end = std::min(mapping.end, reserved.end());
        heap_.size = runs.back().end - heap_.start;
    }
    BlocksInUse blocks(target);
    for (const Mapping& run : runs) blocks.add_mapping(run);

    for (const AddressRange& range : blocks.ranges) copied_ += static_cast<Bytes>(range.size);
    // The walk needs about as much again. A container that runs out may have all its processes killed.
    if (const Bytes needed = 5 * copied_ / 2; needed > available_memory())
        throw Error("a snapshot of its heap needs {} MiB of free memory, and there is not so much", needed >> 20U);

    const std::size_t size = heap_.size + block;
    void* const pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) throw Error("there is not enough memory for a copy of its heap");
    words_ = {static_cast<Word*>(pages), Unmap{size}};
    madvise(pages, size, MADV_HUGEPAGE);
    copy_ranges(target, blocks.ranges, *this);

    for (const auto [start, length] : target.file().data_segments()) {
        auto& [range, bytes] = static_data_.emplace_back(AddressRange{start + target.load_offset(), length},
                                                         std::vector<char>(length + sizeof(Word)));
        target.copy(range.start, {bytes.data(), length});
    }
}

const BlockDescriptor& MemoryCopy::descriptor_of(Address address) const {
    const Address descriptor = address / megablock * megablock + address % megablock / block * sizeof(BlockDescriptor);
    return *reinterpret_cast<const BlockDescriptor*>(in_heap(descriptor));
}

Word MemoryCopy::word(Address address) const {
    if (heap_.holds(address)) return *in_heap(address);
    for (const auto& [range, bytes] : static_data_) {
        if (!range.holds(address)) continue;
        Word word = 0;
        std::memcpy(&word, &bytes[address - range.start], sizeof word);
        return word;
    }
    const auto word = target_.file().value_at<Word>(address - target_.load_offset());
    if (!word) refuse_heap("a pointer leads outside its executable, as to code that it loaded while running");
    return *word;
}

}  // namespace heapscope
