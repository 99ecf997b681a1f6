// Numbers between text and the bytes that a kernel sees.
#pragma once

#include "frontend/kernel.h"
#include "probe/launch.h"

#include <stdint.h>

enum { MAX_DATA_BYTES = 1 << 30 };

// One --arg that is being read.
typedef struct {
    Arena *arena;
    const char *name, *text;
    Diagnostics *diagnostics;
    DataFiles files;
    int seed;         // of random numbers: the argument's index, so that its name doesn't matter
    int64_t elements; // how many random ones to make where the text doesn't say; 0 for no end
} Spelling;

typedef enum { DATA_LISTED, DATA_COUNTING, DATA_RANDOM } DataKind;

// Bytes, or the rule that gives them.
typedef struct {
    DataKind kind;
    size_t size;
    ValueType type;  // the one that was asked for, unless the text begins with another
    int64_t numbers; // that were listed; -1 where the bytes came from a file or a rule
    const uint8_t *listed;
    size_t period;            // after which those repeat
    uint64_t low, high, seed; // of random numbers
} Data;

// Reports what is wrong with the argument, and returns false.
bool spelling_error(const Spelling *spelling, const char *format, ...) PRINTF_LIKE(2, 3);

// A size or a count, which ends at the text's end or at a colon. Moves `*text` past both.
bool spelling_count(const Spelling *spelling, const char **text, int64_t *count);

// Reads `1,2,3`, `@FILE`, `zeros:BYTES`, `range:COUNT`, `repeat:COUNT:1,2` or
// `random:LOW..HIGH[:COUNT]`, as elements of `type`. `int:` or another type's name before a number
// changes the type from there on.
bool data_read(const Spelling *spelling, const char *text, ValueType type, Data *data);

// The path in a text that names a file, or NULL.
const char *data_file_path(const char *text);

// Up to 8 bytes from an offset. Past its end the data starts again.
uint64_t data_load(const Data *data, uint64_t offset, int bytes);

uint8_t *data_bytes(Arena *arena, const Data *data); // all of them

// The text that --arg gives a member: `block.name`, or for a uniform also its name alone.
Spelling spelling_of_member(Spelling whole, NamedValues given, const Argument *argument,
                            const Uniform *member);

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
