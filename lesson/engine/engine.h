// What the lesson's page calls, as WebAssembly: the packer, the checker and the emulator behind
// four functions. Each answers with JSON, which the caller frees; lesson/page/engine.js gives its
// shape. `slots` is 5 for the HD 5870 or 4 for the HD 6970.
#pragma once

#include <stdbool.h>

// The words for the reasons why a slot is empty.
char *engine_reasons(void);

// As `kanalyze pack -e`.
char *engine_pack(const char *expression, int slots, bool as_written);

// The same operations in the places that a student chose; see arrange.h.
char *engine_arrange(const char *expression, int slots, bool as_written, const int *places,
                     int place_count);

// As `kanalyze pack LISTING --same-as EXPRESSION`.
char *engine_mark(const char *listing, const char *expression, int slots);
