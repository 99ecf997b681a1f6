#include "support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// With AddressSanitizer each allocation is a heap block of its own, so that overruns are seen.
#if defined(__SANITIZE_ADDRESS__)
#define CHUNK_BYTES 0
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CHUNK_BYTES 0
#endif
#endif
#ifndef CHUNK_BYTES
#define CHUNK_BYTES 65536
#endif

// Chunks double from here up to CHUNK_BYTES: each is cleared, and many arenas hold little.
enum { FIRST_CHUNK_BYTES = CHUNK_BYTES / 16 };

typedef struct Chunk {
    struct Chunk *previous;
    max_align_t data[];
} Chunk;

struct Arena {
    char *next;
    size_t free_bytes;
    Chunk *chunks;
    size_t chunk_bytes;  // of the latest that is shared between allocations
    size_t mapped_bytes; // not 0 for a shared arena, which lives at the start of its own mapping
};

void exit_out_of_memory(void) {
    fputs("kanalyze: out of memory\n", stderr);
    _exit(EXIT_OUT_OF_MEMORY);
}

static size_t aligned(size_t bytes) {
    return (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

Arena *arena_create(void) {
    Arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        exit_out_of_memory();
    return arena;
}

Arena *arena_create_shared(size_t capacity_bytes) {
    size_t header_bytes = aligned(sizeof(Arena));
    size_t mapped_bytes = header_bytes + capacity_bytes;
    Arena *arena = mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED)
        return NULL;
    arena->next = (char *)arena + header_bytes;
    arena->free_bytes = capacity_bytes;
    arena->mapped_bytes = mapped_bytes;
    return arena;
}

size_t arena_shared_bytes(const Arena *arena) {
    return arena->mapped_bytes - arena->free_bytes;
}

void arena_withhold_from_children(Arena *arena) {
    madvise(arena, arena->mapped_bytes, MADV_DONTFORK);
}

void arena_shrink(Arena *arena) {
    size_t used = arena_shared_bytes(arena);
    if (mremap(arena, arena->mapped_bytes, used, 0) != MAP_FAILED) {
        arena->mapped_bytes = used;
        arena->free_bytes = 0;
    }
}

void arena_destroy(Arena *arena) {
    if (!arena)
        return;
    if (arena->mapped_bytes) {
        munmap(arena, arena->mapped_bytes);
        return;
    }
    for (Chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
    free(arena);
}

static void *add_chunk(Arena *arena, size_t bytes) {
    Chunk *chunk = arena->mapped_bytes ? NULL : calloc(1, sizeof *chunk + bytes);
    if (!chunk)
        exit_out_of_memory();
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->data;
}

void *arena_alloc(Arena *arena, size_t count, size_t item_bytes) {
    size_t bytes;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > SIZE_MAX / 2)
        exit_out_of_memory();
    size_t rounded = aligned(bytes ? bytes : 1);
    if (rounded > arena->free_bytes) {
        size_t chunk_bytes = arena->chunk_bytes ? 2 * arena->chunk_bytes : FIRST_CHUNK_BYTES;
        if (chunk_bytes > CHUNK_BYTES)
            chunk_bytes = CHUNK_BYTES;
        if (rounded > chunk_bytes / 4)
            return add_chunk(arena, bytes);
        arena->next = add_chunk(arena, chunk_bytes);
        arena->free_bytes = arena->chunk_bytes = chunk_bytes;
    }
    void *memory = arena->next;
    arena->next += rounded;
    arena->free_bytes -= rounded;
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t bytes) {
    void *copy = arena_alloc(arena, bytes, 1);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    char short_text[256]; // most fit, and are then formatted only once
    va_list measuring;
    va_copy(measuring, arguments);
    int length = vsnprintf(short_text, sizeof short_text, format, measuring);
    va_end(measuring);
    if (length < 0)
        exit_out_of_memory();
    if (length < (int)sizeof short_text)
        return arena_strndup(arena, short_text, (size_t)length);
    char *text = arena_alloc(arena, (size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
