// Text to programs. It takes AMD's listings, Multi2Sim's, our own, and those written by hand, which
// may leave out clause headers, numbers, jump addresses and bank swizzles. It judges the syntax
// alone: the hardware's rules are the checker's.
#pragma once

#include "frontend/frontend.h"
#include "isa/vliw/machine/machine.h"

typedef struct {
    VliwProgram *program; // has no target yet; its locations are the listing's own lines
    bool readable;        // false after an error of syntax, when the program is incomplete
    Diagnostics diagnostics;
    bool has_arch; // whether the listing says or shows which architecture it is for
    Arch arch;
    Location arch_location; // where it does
    const char *chip;       // that it was compiled for; NULL if it doesn't say
} VliwRead;

typedef ARRAY(VliwRead) VliwReads;

// One for each kernel of the file. Lines between listings, such as a report's, are passed over.
VliwReads vliw_read(Arena *arena, const SourceFile *file);

// Whether this is the type of an argument that a listing uses without declaring it: four words that
// might be anything, or an image of any shape.
static inline bool vliw_type_is_undeclared(ValueType type) {
    return type.scalar == SCALAR_OPAQUE && type.components == 4;
}
