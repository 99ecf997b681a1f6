// The name and parameters of an overloaded OpenCL built-in, read from its mangled name.
#pragma once

#include "support/array.h"

#include <stdbool.h>

// Qualifiers and address spaces are left out, since one definition serves them all.
typedef struct {
    const char *element; // the mangling of a number's type ("f", "Dh"), or another type's name
    int components;
    bool is_pointer;
} ParameterType;

typedef struct {
    const char *name;
    ARRAY(ParameterType) parameters;
} Signature;

// False if the symbol is not mangled as a built-in's would be.
bool signature_parse(Arena *arena, const char *symbol, Signature *signature);

// What the archive of built-ins files a function under: "sincos(f4,*f4)".
const char *signature_key(Arena *arena, const Signature *signature);
