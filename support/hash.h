// A name as a key for a Map.
#pragma once

#include <stddef.h>
#include <stdint.h>

// FNV-1a
static inline uint64_t name_key(const char *name, size_t length) {
    uint64_t key = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++)
        key = (key ^ (unsigned char)name[i]) * 0x100000001b3;
    return key;
}
