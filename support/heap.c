#include "support/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20, RESERVE_BYTES = 30 << 20 };

void heap_prepare_for_compiling(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, RESERVE_BYTES + HUGE_PAGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * RESERVE_BYTES);
    char *reserve = malloc(RESERVE_BYTES);
    if (!reserve)
        return;
    size_t skipped = -(uintptr_t)reserve % HUGE_PAGE_BYTES;
    madvise(reserve + skipped, RESERVE_BYTES - HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    // What lies before the first huge page stays allocated, and so untouched.
    void *volatile kept = realloc(reserve, skipped + 1);
    (void)kept; // NOLINT(clang-analyzer-unix.Malloc)
#endif
}
