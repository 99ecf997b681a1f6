// Runs Lua that came with someone else's checkout. It has no files, processes or bytecode, and caps
// on steps, time and memory. Values cross the boundary as JSON, so nothing outside this folder
// touches Lua's stack or is unwound by its errors.
#pragma once

#include "support/diagnostics.h"
#include "support/embedded.h"

#include <jansson.h>

// The caps on steps and time hold for each call, that on memory for the sandbox.
enum { SANDBOX_MILLION_STEPS = 20, SANDBOX_SECONDS = 2, SANDBOX_MIB = 64 };

typedef struct {
    const char *path;
    const char *text;
    size_t length;
    bool precompiled; // only for our own, since Lua doesn't check bytecode
} Script;

static inline Script script_embedded(const EmbeddedFile *file) {
    return (Script){file->name, file->bytes, file->size, .precompiled = true};
}

typedef struct Sandbox Sandbox;

// Errors, with the script's file and line, go to `diagnostics`, and what it prints goes as notes.
Sandbox *sandbox_create(Diagnostics *diagnostics);
void sandbox_destroy(Sandbox *sandbox);

// Each of the following returns false, or NULL, if the script fails. One that outruns its steps or
// its time stops the sandbox for good, and every later call fails without a further message.

// Runs a script, and keeps what it returns under `name`.
bool sandbox_run(Sandbox *sandbox, const Script *script, const char *name);

// Keeps a Lua copy of a value under `name`. A null becomes nil.
bool sandbox_put(Sandbox *sandbox, const char *name, const json_t *value);

// A copy of the value kept under `name`, which `script` made. An empty table is an empty array, and
// nil is null. The caller owns the reference.
json_t *sandbox_get(Sandbox *sandbox, const Script *script, const char *name);

// Calls the function `method` of the table kept under `table`, with the values kept under the names
// in `arguments`, which a NULL ends. Gives a copy of its result. Errors are laid at `script`.
json_t *sandbox_call(Sandbox *sandbox, const Script *script, const char *table, const char *method,
                     const char *const arguments[]);
