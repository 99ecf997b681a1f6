// Numbers between text and the bytes that a kernel sees.
#pragma once

#include "frontend/kernel.h"

#include <stdint.h>

enum { MAX_DATA_BYTES = 1 << 30 };

// One --arg that is being read.
typedef struct Spelling {
    Arena *arena;
    const char *name, *text;
    Diagnostics *diagnostics;
    uint8_t *(*read_file)(const struct Spelling *spelling, const char *path, size_t *size);
} Spelling;

typedef struct {
    uint8_t *bytes;
    size_t size;
    ValueType type;  // the one that was asked for, unless the text begins with another
    int64_t numbers; // that were listed; -1 where the bytes came from a file or a rule
} Data;

// Reports what is wrong with the argument, and returns false.
bool spelling_error(const Spelling *spelling, const char *format, ...) PRINTF_LIKE(2, 3);

// A size or a count, which ends at the text's end or at a colon. Moves `*text` past both.
bool spelling_count(const Spelling *spelling, const char **text, int64_t *count);

// Reads `1,2,3`, `@FILE`, `zeros:BYTES`, `range:COUNT` or `repeat:COUNT:1,2`, as elements of
// `type`. `int:` or another type's name before a number changes the type from there on.
bool data_read(const Spelling *spelling, const char *text, ValueType type, Data *data);

// Fills the `type.bytes` at `bytes`. One number stands for all of a vector's components.
bool data_read_value(const Spelling *spelling, const char *text, ValueType type, uint8_t *bytes);

// Reads `local:BYTES`.
bool data_read_local(const Spelling *spelling, int64_t *bytes);

typedef struct {
    char text[32];
    bool is_finite;
} NumberText;

// The shortest text that reads back as the same value.
NumberText number_text(Scalar scalar, const uint8_t *bytes);

// The components that an element takes in memory: 4 for a float3 of 16 bytes.
int type_stride(ValueType type);
