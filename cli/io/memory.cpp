#include "cli/io/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace heapscope {

void prefer_huge_pages() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    constexpr int mebibyte = 1 << 20;
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 4 * mebibyte);
    mallopt(M_TRIM_THRESHOLD, 256 * mebibyte);

    // Grow the heap once, by address space only, and advise on what that added.
    char* const before = static_cast<char*>(sbrk(0));
    mallopt(M_TOP_PAD, 96 * mebibyte);
    void* volatile block = std::malloc(mebibyte);
    std::free(block);
    mallopt(M_TOP_PAD, mebibyte);
    madvise(before, static_cast<std::size_t>(static_cast<char*>(sbrk(0)) - before), MADV_HUGEPAGE);
#endif
}

}  // namespace heapscope
