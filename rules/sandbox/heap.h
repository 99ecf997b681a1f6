// Lua's memory: capped, and listed, so that it can be released without Lua's help, whatever state
// the interpreter was stopped in.
#pragma once

#include <signal.h>
#include <stddef.h>

// Start with `LuaHeap heap = {.capacity_bytes = ...};`.
typedef struct {
    size_t capacity_bytes, used_bytes;
    struct HeapBlock *blocks;
    volatile sig_atomic_t busy; // inside malloc, which no signal handler may jump out of
} LuaHeap;

// A lua_Alloc, whose first argument is the LuaHeap.
void *heap_reallocate(void *context, void *memory, size_t old_bytes, size_t new_bytes);

void heap_release(LuaHeap *heap);
