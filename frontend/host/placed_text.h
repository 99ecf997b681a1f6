// Text from a host program's strings, with the place where each character is written.
#pragma once

#include "frontend/clang/clang.h"
#include "frontend/host/cursor.h"

typedef struct {
    char character;
    Location location;
} PlacedCharacter;

typedef ARRAY(PlacedCharacter) PlacedText;

// Appends the value of a string literal.
void placed_text_add_literal(Arena *arena, PlacedText *text, const ClangToken *literal);

void placed_text_add(Arena *arena, PlacedText *text, const char *string, Location location);

const char *placed_text_string(Arena *arena, const PlacedText *text);

// The text with a name in place of each ${name}, %(name)d and, in a format string, {name}. If it
// `is_formatted` by %, a plain %d counts too. Those without a name become VALUE_0 and so on.
PlacedText placed_text_name_placeholders(Arena *arena, const PlacedText *text, bool is_formatted);

// The text as OpenCL source without its comments, spread out by #line directives and spaces so that
// each token has the line and column that it has in the host program.
const char *placed_text_lay_out(Arena *arena, const PlacedText *text);
