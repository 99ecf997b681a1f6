#include "support/huge_pages.h"

#include <link.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20, RESERVE_BYTES = 30 << 20 };

void huge_pages_for_heap(void) {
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
    (void)kept;
#endif
} // NOLINT(clang-analyzer-unix.Malloc)

// The copy takes the original's place in one step, so this function may be part of it.
static void replace_by_copy(char *code, size_t bytes) {
    size_t mapped_bytes = bytes + HUGE_PAGE_BYTES;
    char *mapped =
        mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return;
    char *copy = mapped + -(uintptr_t)mapped % HUGE_PAGE_BYTES;
    if (madvise(copy, bytes, MADV_HUGEPAGE) == 0) {
        memcpy(copy, code, bytes);
        __builtin___clear_cache(copy, copy + bytes);
        if (mprotect(copy, bytes, PROT_READ | PROT_EXEC) == 0)
            mremap(copy, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, code);
    }
    munmap(mapped, mapped_bytes);
}

static int replace_code(struct dl_phdr_info *program, size_t size, void *context) {
    (void)size, (void)context;
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        uintptr_t first = program->dlpi_addr + segment->p_vaddr;
        uintptr_t start = first + -first % HUGE_PAGE_BYTES;
        uintptr_t end = (first + segment->p_filesz) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
        if (segment->p_type == PT_LOAD && segment->p_flags == (PF_R | PF_X) && start < end)
            replace_by_copy((char *)start, end - start); // NOLINT(performance-no-int-to-ptr)
    }
    return 1; // the program comes first, and its libraries are left alone
}

void huge_pages_for_code(void) {
    dl_iterate_phdr(replace_code, NULL);
}
