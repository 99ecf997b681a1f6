// Memory that is released all at once. Every allocation is zeroed and none can fail: running out
// ends the process with EXIT_OUT_OF_MEMORY, which a worker's parent reports as that file's error.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))

enum { EXIT_OUT_OF_MEMORY = 3 };

typedef struct Arena Arena;

Arena *arena_create(void);

// An arena that a forked child and its parent see at the same address, so that a worker's results
// need no serialising. Only the pages that are touched take memory. What the parent is to read must
// point into this arena, at constants, or at what existed before the fork. NULL if there is no
// room for it.
Arena *arena_create_shared(size_t capacity_bytes);

// The next three are for shared arenas.
size_t arena_shared_bytes(const Arena *arena);   // that are in use
void arena_withhold_from_children(Arena *arena); // that are forked from now on
void arena_shrink(Arena *arena);                 // to what it holds

void exit_out_of_memory(void) __attribute__((noreturn));

void arena_destroy(Arena *arena);

void *arena_alloc(Arena *arena, size_t count, size_t item_bytes) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t bytes) __attribute__((returns_nonnull));
char *arena_strdup(Arena *arena, const char *text) __attribute__((returns_nonnull));
char *arena_strndup(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, (size_t)(count), sizeof(Type)))
