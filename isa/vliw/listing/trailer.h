// The comments after a listing: AMD's resource keys, and directives of our own such as `; .kernel`
// and `; .argument`, which say what the program is called and how it is launched.
#pragma once

#include "isa/vliw/listing/scanner.h"
#include "isa/vliw/machine/machine.h"
#include "support/text.h"

// What the comments have said so far of one program. Start with the first two set.
typedef struct {
    VliwProgram *program;
    Kernel *kernel;
    ARRAY(VliwBinding) bindings;
    bool states_arch;
    Arch arch;
    const char *chip; // NULL if not said
    int gprs;
    bool byte_addresses;
} Trailer;

void trailer_print(Text *text, const VliwProgram *program, int stack_size);

// Reads the text of a comment. One that is neither a key nor a directive is passed over.
void trailer_read(Arena *arena, Trailer *trailer, LineScanner *scanner);
