// Room for arrays with an item for each object of a heap.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

namespace heapscope {

/// Filling fresh memory costs a page fault for each 4 KiB, which is most of the time of a simple pass. Huge pages have
/// none of that.
template <class Item>
void reserve_large(std::vector<Item>& items, std::size_t count) {
    constexpr std::size_t huge_page = 2 << 20;
    items.reserve(count);
    char* const start = reinterpret_cast<char*>(items.data());
    const std::size_t skipped = huge_page - reinterpret_cast<std::uintptr_t>(start) % huge_page;
    if (count * sizeof(Item) > skipped + huge_page)
        madvise(start + skipped, (count * sizeof(Item) - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
}

template <class Item>
[[nodiscard]] std::vector<Item> large_vector(std::size_t count, Item value = {}) {
    std::vector<Item> items;
    reserve_large(items, count);
    items.resize(count, value);
    return items;
}

}  // namespace heapscope
