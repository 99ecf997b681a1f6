#include "frontend/digest.h"

#include "support/text.h"

#include <llvm-c/blake3.h>

const char *digest_of_bytes(Arena *arena, const void *bytes, size_t length) {
    llvm_blake3_hasher hasher;
    uint8_t digest[16];
    llvm_blake3_hasher_init(&hasher);
    llvm_blake3_hasher_update(&hasher, bytes, length);
    llvm_blake3_hasher_finalize(&hasher, digest, sizeof digest);
    Text text = {.arena = arena};
    for (size_t i = 0; i < sizeof digest; i++)
        text_printf(&text, "%02x", digest[i]);
    return text_string(&text);
}
