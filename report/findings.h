// Findings for the formats that give them apart from the results: `check`, SARIF and editors.
#pragma once

#include "results/analysis.h"

#include <jansson.h>

// The message, the hint, and the GPUs unless it holds for all, on one line.
const char *finding_sentence(Arena *arena, const Analysis *analysis, const Finding *finding);

// False if `seen`, an object that starts empty, has had the same finding, bar its figures: from
// another permutation of the macros, or through another file that includes it.
bool finding_is_new(Arena *arena, json_t *seen, const Finding *finding);

// How grave a compiler's message is, in a finding's terms.
Severity message_severity(const Analysis *analysis, const Message *message);
