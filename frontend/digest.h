// A digest that stays the same in every release.
#pragma once

#include "support/arena.h"

// 128 bits of BLAKE3, in hexadecimal.
const char *digest_of_bytes(Arena *arena, const void *bytes, size_t length);
