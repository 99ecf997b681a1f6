// Finds the entry points of preprocessed HLSL, and their stages, from attributes and semantics.
#pragma once

#include "frontend/shader/stages.h"
#include "frontend/tokens.h"

// The words that start an effect's technique, for tokens_is.
#define HLSL_TECHNIQUES "technique technique10 technique11 Technique"

typedef struct {
    EntryPoints points;      // every function that is defined
    StringList of_direct3d9; // those whose results are POSITION or COLOR, not system values
} HlslEntries;

HlslEntries hlsl_find_entries(const Tokens *tokens, const char *path);
