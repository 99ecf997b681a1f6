#include "rules/sandbox/heap.h"

#include <stdlib.h>

typedef struct HeapBlock {
    struct HeapBlock *next, **link; // `link` is the pointer that leads here
    max_align_t data[];
} HeapBlock;

static void list_block(LuaHeap *heap, HeapBlock *block) {
    block->next = heap->blocks;
    block->link = &heap->blocks;
    if (block->next)
        block->next->link = &block->next;
    heap->blocks = block;
}

static HeapBlock *unlist_block(void *memory) {
    HeapBlock *block = (HeapBlock *)((char *)memory - offsetof(HeapBlock, data));
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    return block;
}

static void *resize(LuaHeap *heap, void *memory, size_t new_bytes) {
    HeapBlock *old = memory ? unlist_block(memory) : NULL;
    if (new_bytes == 0) {
        free(old);
        return NULL;
    }
    HeapBlock *block = realloc(old, sizeof *block + new_bytes);
    if (block || old)
        list_block(heap, block ? block : old);
    return block ? block->data : NULL;
}

void *heap_reallocate(void *context, void *memory, size_t old_bytes, size_t new_bytes) {
    LuaHeap *heap = context;
    size_t others_bytes = heap->used_bytes - (memory ? old_bytes : 0);
    if (new_bytes > heap->capacity_bytes - others_bytes)
        return NULL;
    heap->busy = 1;
    void *resized = resize(heap, memory, new_bytes);
    if (resized || new_bytes == 0)
        heap->used_bytes = others_bytes + new_bytes;
    heap->busy = 0;
    return resized;
}

void heap_release(LuaHeap *heap) {
    for (HeapBlock *block = heap->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *heap = (LuaHeap){.capacity_bytes = heap->capacity_bytes};
}
